package enum Release {
    package static let version: String = "0.2.0"
}
