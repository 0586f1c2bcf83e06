// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "xlull",
    products: [
        .executable(name: "xlull", targets: ["xlull"]),
        .executable(name: "xlull-painter", targets: ["xlull-painter"]),
        .executable(name: "xlull-report", targets: ["xlull-report"]),
        .executable(name: "xlull-start", targets: ["xlull-start"]),
        .library(name: "IdleKit", targets: ["IdleKit"]),
    ],
    targets: [
        .target(name: "CLinux"),
        .systemLibrary(name: "CX11"),
        .systemLibrary(name: "CPango", pkgConfig: "pangoxft", providers: [.apt(["libpango1.0-dev"])]),
        .target(name: "IdleCore"),
        .target(name: "Settings", dependencies: ["IdleCore"]),
        .target(name: "Control", dependencies: ["IdleCore"]),
        .target(name: "Linux", dependencies: ["CLinux"]),
        .target(name: "Desktop", dependencies: ["IdleCore", "Linux", "CX11"]),
        .target(name: "Bus", dependencies: ["IdleCore", "Linux"]),
        .target(name: "Daemon", dependencies: ["IdleCore", "Settings", "Control", "Linux", "Desktop", "Bus"]),
        .executableTarget(
            name: "xlull", dependencies: ["IdleCore", "Settings", "Control", "Linux", "Desktop", "Bus", "Daemon"]),
        .executableTarget(
            name: "xlull-painter", dependencies: ["IdleCore", "Control", "Linux", "Desktop", "CX11", "CPango"]),
        .target(name: "Report", dependencies: ["IdleCore", "Control"]),
        .executableTarget(name: "xlull-report", dependencies: ["IdleCore", "Control", "Linux", "Report"]),
        .executableTarget(name: "xlull-start", dependencies: ["Linux"]),
        .target(name: "IdleKit", dependencies: ["IdleCore", "Linux", "Desktop"]),
        .executableTarget(name: "KioskExample", dependencies: ["IdleKit", "CX11"]),
        .executableTarget(name: "HandleEventBenchmark", dependencies: ["IdleKit"], path: "Benchmarks/HandleEvent"),
        .target(name: "TestSupport", dependencies: ["IdleCore", "Report"], path: "Tests/TestSupport"),
        .testTarget(name: "IdleCoreTests", dependencies: ["IdleCore", "Control", "Report", "TestSupport"]),
        .testTarget(name: "IdleKitTests", dependencies: ["IdleCore", "IdleKit"]),
        .testTarget(name: "SettingsTests", dependencies: ["IdleCore", "Settings", "TestSupport"]),
        .testTarget(name: "ReportTests", dependencies: ["IdleCore", "Report", "TestSupport"]),
        .testTarget(name: "ControlTests", dependencies: ["IdleCore", "Control", "TestSupport"]),
    ]
)

// `scripts/test --quick` leaves these out, since building them takes a library that xlull does not need.
if Context.environment["XLULL_QUICK"] == nil {
    package.targets += [
        .systemLibrary(name: "CXTest", path: "Tests/CXTest"),
        .testTarget(
            name: "EndToEndTests", dependencies: ["IdleKit", "Linux", "CX11", "CXTest", "TestSupport"],
            exclude: ["Fixtures"]),
    ]
}
