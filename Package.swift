// swift-tools-version: 6.2
import PackageDescription

/// Everything that `xlull` links must also compile as Embedded Swift. This makes the ordinary build say where it can't.
let lean: [SwiftSetting] = [.treatWarning("EmbeddedRestrictions", as: .error)]

let package = Package(
    name: "xlull",
    products: [
        .executable(name: "xlull", targets: ["xlull"]),
        .library(name: "IdleKit", targets: ["IdleKit"]),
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
        .target(
            name: "Daemon", dependencies: ["IdleCore", "Settings", "Control", "Linux", "Desktop", "Bus"],
            swiftSettings: lean),
        .executableTarget(
            name: "xlull", dependencies: ["IdleCore", "Settings", "Control", "Linux", "Desktop", "Bus", "Daemon"],
            swiftSettings: lean),
        .target(name: "IdleKit", dependencies: ["IdleCore", "Linux", "Desktop"]),
        .executableTarget(name: "KioskExample", dependencies: ["IdleKit", "CX11"]),
        .executableTarget(name: "HandleEventBenchmark", dependencies: ["IdleKit"], path: "Benchmarks/HandleEvent"),
        .systemLibrary(name: "CXTest", path: "Tests/CXTest"),
        .target(name: "TestSupport", path: "Tests/TestSupport"),
        .testTarget(name: "IdleCoreTests", dependencies: ["IdleCore", "TestSupport"]),
        .testTarget(name: "IdleKitTests", dependencies: ["IdleCore", "IdleKit"]),
        .testTarget(name: "SettingsTests", dependencies: ["IdleCore", "Settings", "TestSupport"]),
        .testTarget(name: "ControlTests", dependencies: ["IdleCore", "Control", "TestSupport"]),
        .testTarget(
            name: "EndToEndTests", dependencies: ["IdleKit", "Linux", "CX11", "CXTest", "TestSupport"],
            exclude: ["Fixtures"]),
    ]
)
