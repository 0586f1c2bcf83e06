// swift-tools-version: 6.2
import PackageDescription

/// Everything that `xlull` links must also compile as Embedded Swift. This makes the ordinary build say where it can't.
let lean: [SwiftSetting] = [.treatWarning("EmbeddedRestrictions", as: .error)]

let package = Package(
    name: "xlull",
    products: [
        .executable(name: "xlull", targets: ["xlull"])
    ],
    targets: [
        .systemLibrary(name: "CLinux"),
        .systemLibrary(name: "CX11"),
        .target(name: "IdleCore", swiftSettings: lean),
        .target(name: "Settings", dependencies: ["IdleCore"], swiftSettings: lean),
        .target(name: "Control", dependencies: ["IdleCore"], swiftSettings: lean),
        .target(name: "Linux", dependencies: ["CLinux"], swiftSettings: lean),
        .target(name: "Desktop", dependencies: ["IdleCore", "Linux", "CX11"], swiftSettings: lean),
        .target(name: "Bus", dependencies: ["IdleCore", "Linux"], swiftSettings: lean),
        .target(name: "Daemon", dependencies: ["Settings", "Control", "Desktop", "Bus"], swiftSettings: lean),
        .executableTarget(name: "xlull", dependencies: ["Daemon"], swiftSettings: lean),
        .testTarget(name: "IdleCoreTests", dependencies: ["IdleCore"]),
        .testTarget(name: "SettingsTests", dependencies: ["Settings"]),
        .testTarget(name: "EndToEndTests"),
    ]
)
