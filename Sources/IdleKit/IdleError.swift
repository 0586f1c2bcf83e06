internal import Desktop
public import FoundationEssentials
internal import Linux

/// Why an ``IdleTimer`` or a ``WindowCover`` cannot do its work.
public enum IdleError: Error, Equatable, Sendable {
    /// The display could not be opened, or `DISPLAY` is not set.
    case displayUnavailable
    /// The display lacks something that IdleKit needs, and the text says what. A Wayland session gives this error.
    case displayUnsupported(String)
    /// The X server has gone, or does not answer.
    case displayLost
    /// The display has no window with this id.
    case noSuchWindow(UInt32)
    /// The system refused a thread or a descriptor, for the reason given.
    case outOfResources(String)

    init(_ error: DisplayError) {
        switch error {
        case .cannotOpen: self = .displayUnavailable
        case .missingExtension(let name): self = .displayUnsupported("the X server lacks the \(name) extension")
        case .wayland: self = .displayUnsupported("under Wayland, X sees only part of the input")
        }
    }
}

extension IdleError: CustomStringConvertible, LocalizedError {
    /// The cause, in English.
    public var description: String {
        switch self {
        case .displayUnavailable: "the X display cannot be opened"
        case .displayUnsupported(let lack): "the X display cannot be used: \(lack)"
        case .displayLost: "the X server has gone, or does not answer"
        case .noSuchWindow(let id): "the X display has no window 0x\(String(id, radix: 16))"
        case .outOfResources(let cause): "the system is out of resources: \(cause)"
        }
    }

    /// The same as ``description``.
    public var errorDescription: String? { description }
}

/// Runs a call into the daemon's modules, and converts any error that it throws to an `IdleError`.
func translating<Value>(_ body: () throws -> Value) throws(IdleError) -> Value {
    do {
        return try body()
    } catch let error as DisplayError {
        throw IdleError(error)
    } catch {
        throw error as? IdleError ?? .outOfResources((error as? SystemError)?.text ?? "\(error)")
    }
}
