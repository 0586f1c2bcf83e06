import Glibc

/// A shared library that is loaded only when it is needed, and is never unloaded.
package struct Library {
    package struct Missing: Error {
        package let name: String
    }

    private let handle: UnsafeMutableRawPointer

    /// Loads the first of the named libraries that is installed.
    package init(_ names: String...) throws(Missing) {
        guard let handle = names.lazy.compactMap({ dlopen($0, RTLD_LAZY) }).first else { throw Missing(name: names[0]) }
        self.handle = handle
    }

    /// `Function` must be the `@convention(c)` type that the library's header declares.
    package func function<Function>(_ name: String) throws(Missing) -> Function {
        guard let address = dlsym(handle, name) else { throw Missing(name: name) }
        return unsafeBitCast(address, to: Function.self)
    }
}
