extension String {
    /// The text that a C function has written into a buffer, up to the first NUL.
    package init(cBuffer characters: some Collection<CChar>) {
        self.init(decoding: characters.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}
