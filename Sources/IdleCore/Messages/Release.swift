package enum Release {
    package static let version: String = "0.3.0"
}
