import Linux

/// A D-Bus message. The arguments of a received message are read in order, and reading the wrong type gives nil.
final class Message {
    enum Kind: UInt8 {
        case call = 1
        case reply, error, signal
    }

    let handle: OpaquePointer
    private let library: SDBus

    init(_ handle: OpaquePointer, _ library: SDBus) {
        self.handle = handle
        self.library = library
    }

    deinit {
        _ = library.release(handle)
    }

    var kind: Kind? {
        var type: UInt8 = 0
        return library.type(handle, &type) < 0 ? nil : Kind(rawValue: type)
    }

    var serial: UInt64? {
        var cookie: UInt64 = 0
        return library.cookie(handle, &cookie) < 0 ? nil : cookie
    }

    var replyCookie: UInt64? {
        var cookie: UInt64 = 0
        return library.replyCookie(handle, &cookie) < 0 ? nil : cookie
    }

    var sender: String { library.sender(handle).map { String(cString: $0) } ?? "" }
    var destination: String { library.destination(handle).map { String(cString: $0) } ?? "" }
    var path: String { library.path(handle).map { String(cString: $0) } ?? "" }
    /// The message's interface, or nil for a method call that names none.
    var interface: String? { library.interface(handle).map { String(cString: $0) } }
    var member: String { library.member(handle).map { String(cString: $0) } ?? "" }
    var errorName: String? { library.error(handle)?.pointee.map { String(cString: $0) } }

    /// Reads a string. `type` is `s`, or `o` for an object path.
    func text(_ type: Unicode.Scalar = "s") -> String? {
        var text: SDBus.Text?
        return library.read(handle, CChar(type.value), &text) > 0 ? text.map { String(cString: $0) } : nil
    }

    /// Reads an array of `s` or of `o`, up to `limit` elements.
    func texts(_ type: Unicode.Scalar = "s", limit: Int) -> [String] {
        inside("a", of: String(type)) { Array(AnyIterator { self.text(type) }.prefix(limit)) } ?? []
    }

    /// Reads a Boolean, an integer or a descriptor. `type` is `b`, `u`, `t` or `h`.
    func number(_ type: Unicode.Scalar) -> Int? {
        if type == "t" {
            var long: UInt64 = 0
            return library.read(handle, CChar(type.value), &long) > 0 ? Int(clamping: long) : nil
        }
        var short: UInt32 = 0
        return library.read(handle, CChar(type.value), &short) > 0 ? Int(short) : nil
    }

    /// Reads a string inside a variant, as in the reply to a property's `Get`.
    func variantText() -> String? {
        inside("v", of: "s") { text() }
    }

    func variantNumber(_ type: Unicode.Scalar) -> Int? {
        inside("v", of: String(type)) { number(type) }
    }

    /// Parses the bus's `NameOwnerChanged` signal, or returns nil for any other message. `newOwner` is empty if the
    /// name has no owner.
    func ownerChange() -> (name: String, newOwner: String)? {
        guard sender == BusConnection.busName, member == "NameOwnerChanged" else { return nil }
        guard let name = text(), text() != nil, let newOwner = text() else { return nil }
        return (name, newOwner)
    }

    /// Calls `body` to read within an array (`a`), a structure (`r`) or a variant (`v`). Returns nil if the next
    /// argument is not such a container.
    func inside<Value>(_ type: Unicode.Scalar, of contents: String, _ body: () -> Value?) -> Value? {
        guard library.enter(handle, CChar(type.value), contents) > 0 else { return nil }
        defer { _ = library.leave(handle) }
        return body()
    }

    func append(_ arguments: [Argument]) {
        for argument in arguments {
            switch argument {
            case .text(let text): _ = text.withCString { library.append(handle, CChar(UInt8(ascii: "s")), $0) }
            case .texts(let texts):
                _ = library.open(handle, CChar(UInt8(ascii: "a")), "s")
                append(texts.map(Argument.text))
                _ = library.finish(handle)
            case .number(var number): _ = library.append(handle, CChar(UInt8(ascii: "u")), &number)
            case .flag(let flag):
                var value: Int32 = flag ? 1 : 0
                _ = library.append(handle, CChar(UInt8(ascii: "b")), &value)
            }
        }
    }
}

/// An argument of an outgoing D-Bus message.
enum Argument {
    case text(String)
    case texts([String])
    case number(UInt32)
    case flag(Bool)
}
