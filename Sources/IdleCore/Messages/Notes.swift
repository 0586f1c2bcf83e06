/// What a daemon writes down for its successor, in case it is killed. Each key has rows of words.
///
/// The successor may be a later release, and the user can forge notes. So a reader skips what it does not understand,
/// caps times and pauses by the settings in force, and takes no locker from the notes.
package struct Notes: Equatable, Sendable {
    /// One row of words. They are read from the front, in the order in which they were written.
    package struct Row: Equatable, Sendable {
        package private(set) var words: ArraySlice<String>

        package init(_ words: [String]) {
            self.words = words[...]
        }

        /// Removes the next word and returns its value. Returns nil if nil was written, or if the word is not of this
        /// type.
        package mutating func take<Value: LosslessStringConvertible>(_ type: Value.Type = Value.self) -> Value? {
            words.popFirst().flatMap { $0.isEmpty ? nil : Value($0) }
        }

        /// Removes the next word and returns it as a time, capped at `limit`.
        package mutating func take(upTo limit: Instant) -> Instant? {
            take(Int.self).map { min(Instant(sinceBoot: .milliseconds(max($0, 0))), limit) }
        }

        package mutating func takeFlag() -> Bool {
            take() ?? false
        }

        mutating func takeCase<Case: RawRepresentable<String>>(_ type: Case.Type = Case.self) -> Case? {
            take(String.self).flatMap(Case.init)
        }
    }

    package private(set) var rows: [String: [Row]] = [:]

    package init() {}

    /// The first row with this key.
    package subscript(key: String) -> Row? { rows[key]?.first }

    package func all(_ key: String) -> [Row] {
        rows[key] ?? []
    }

    package mutating func add(_ key: String, _ values: (any NoteValue)?..., more: [String] = []) {
        rows[key, default: []].append(Row(values.map { $0?.word ?? "" } + more))
    }
}

/// A value that one word in the notes can hold.
package protocol NoteValue {
    var word: String { get }
}

extension NoteValue where Self: LosslessStringConvertible {
    package var word: String { description }
}

extension NoteValue where Self: RawRepresentable<String> {
    package var word: String { rawValue }
}

extension Bool: NoteValue {}
extension Int: NoteValue {}
extension String: NoteValue {}
extension UInt32: NoteValue {}

extension Instant: NoteValue {
    package var word: String { sinceBoot.wholeMilliseconds.word }
}
