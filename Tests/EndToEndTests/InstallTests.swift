import Foundation
import TestSupport
import Testing

/// The ways to install xlull. The tests run one at a time, because some of them build it.
@Suite(.ownThreads, .serialized) struct InstallTests {
    private static let install = Checkout.root + "/install.sh"

    private func allowBuilding(in home: Home) {
        home.environment["PATH", default: ""] += ":" + (ProcessInfo.processInfo.environment["PATH"] ?? "")
        // A toolchain manager finds its toolchains by its own variables.
        for (name, value) in ProcessInfo.processInfo.environment where name.hasPrefix("SWIFT") {
            home.environment[name] = value
        }
    }

    /// Makes a git repository with the current files of the checkout.
    private func makeRepository(in home: Home) throws -> String {
        let script = """
            mkdir ~/xlull && tar -C "$0" --exclude .build --exclude .git --exclude dist -c . | tar -C ~/xlull -x --no-same-owner && cd ~/xlull &&
            git init -q -b main && git add -A && git -c user.name=Test -c user.email=test@example.org commit -qm Test
            """
        try home.run("sh", "-c", script, Checkout.root)
        return "file://\(home.folder)/xlull"
    }

    /// Runs the xlull that is installed under a prefix.
    private func runMainJob(from prefix: String, on stage: Stage) throws {
        let x = try stage.x
        let window = x.makeWindow()
        let daemon = try stage.daemon(
            "--start-disabled", "--timeout", "300ms", "--grace", "100ms", "--protect", "class=records",
            launcher: [prefix + "/bin/xlull"])
        // The caption is looked at first, because the lock screen would hide it.
        try stage.run("xlull", "--clear")
        try until("a caption: \(daemon.process.errors)") { x.pixels(of: window, stride: 1).contains(Eyes.ink) }
        let painters = try stage.processes(named: "xlull-painter").map {
            try FileManager.default.destinationOfSymbolicLink(atPath: "/proc/\($0)/exe")
        }
        #expect(painters == [prefix + "/libexec/xlull/xlull-painter"])
        try stage.run("xlull", "--restore")
        try daemon.next("restored")

        try stage.run("xlull", "--enable")
        try daemon.next("cleared")
        try daemon.awaitConfirmedLock()
        // Otherwise the daemon would lock again, and leave that lock screen up.
        try stage.run("xlull", "--disable")
        try stage.unlock()
        try daemon.next("restored")
        try stage.run("xlull", "--exit")
        try daemon.process.wait()
    }

    @Test func theManualsCommandsLeadToALockerThatStartsWithTheSession() throws {
        let stage = try Stage()
        allowBuilding(in: stage)
        try stage.write(".config/i3/config", "# i3 config file (v4)\nfont pango:mono 8\n")
        try stage.write(".xinitrc", "#!/bin/sh\nexec sleep 999\n")
        let blocks = try Checkout.examples(in: "xlull.1", section: "INSTALLATION")
        // With no user manager to talk to, systemctl only makes the link.
        try stage.run(
            "env", "SYSTEMD_OFFLINE=1", "sh", "-ec", "cd \"$0\"\n" + blocks.joined(separator: "\n"), Checkout.root,
            limit: 600)
        #expect(access(stage.folder + "/.config/systemd/user/graphical-session.target.wants/xlull.service", F_OK) == 0)
        let verdict = try stage.start(
            "systemd-analyze", "--user", "--man=no", "verify", stage.folder + "/.local/share/systemd/user/xlull.service"
        ).wait()
        #expect(verdict.status == 0, "\(verdict.errors)")
        #expect(!verdict.errors.contains("xlull"), "\(verdict.errors)")
        for session in ["dex -a -s ~/.config/autostart", "sh ~/.xinitrc", "i3"] {
            try stage.start("sh", "-c", "exec " + session)
            try until("xlull from \(session)") { try stage.xlull("--status").output.contains("timeout:   5m") }
            if session == "i3" {
                try stage.x.tap("Super_L", "Pause")
                try until("the key's toggle") { try stage.xlull("--status").output.contains("enabled:   no") }
            }
            try stage.run("xlull", "--exit")
        }
    }

    @Test func installingTwiceUnderDESTDIRAndUninstallingLeavesNothing() throws {
        let home = try Home()
        home.environment["DESTDIR"] = home.folder + "/root"
        let files = {
            Set(
                try home.run("find", home.folder + "/root", "!", "-type", "d", "-printf", "/%P\n").split(
                    separator: "\n"
                ).map(String.init))
        }
        try home.run(Self.install, "--prefix", "/usr/local")
        let programs = ["bin/xlull", "libexec/xlull/xlull-painter", "libexec/xlull/xlull-report"]
        let others = [
            "bin/xlull-start",
            "lib/systemd/user/xlull.service",
            "share/bash-completion/completions/xlull",
            "share/doc/xlull/examples/login.py",
            "share/fish/vendor_completions.d/xlull.fish",
            "share/man/man1/xlull.1",
            "share/man/man1/xlull-start.1",
            "share/man/man5/xlull.conf.5",
            "share/man/man7/xlull.7",
            "share/xlull/org.xlull.reveal.policy",
            "share/xlull/xlull.desktop",
            "share/zsh/site-functions/_xlull",
        ]
        let catalogs = ["de", "es", "fr", "ja", "pt"].map { "share/locale/\($0)/LC_MESSAGES/xlull.mo" }
        let pages = try FileManager.default.contentsOfDirectory(atPath: Checkout.root + "/docs").filter {
            $0.hasSuffix(".md") || $0.hasSuffix(".png")
        }
        let documents = (pages + ["CHANGES.md", "examples/xlull.conf.example"]).map { "share/doc/xlull/" + $0 }
        let action = "/usr/share/polkit-1/actions/org.xlull.reveal.policy"
        #expect(try files() == Set((programs + others + catalogs + documents).map { "/usr/local/" + $0 } + [action]))
        for program in programs {
            let libraries = try home.run("ldd", "\(home.folder)/root/usr/local/\(program)")
            #expect(libraries.contains("libc.so"), "\(program)")
            #expect(!libraries.contains("swift"), "\(program)")
            #expect(!libraries.contains("Foundation"), "\(program)")
        }
        #expect(try home.start(Self.install, "--autostart", "--", "--timeot", "5m").wait().status == 2)
        try home.run("sh", "-c", "cd /; \"$0\" --prefix /usr/local/ --autostart", Self.install)
        try home.run("desktop-file-validate", home.folder + "/root/etc/xdg/autostart/xlull.desktop")
        try home.run(Self.install, "--prefix=/usr/local", "--uninstall")
        #expect(try files().isEmpty)
    }

    @Test func autostartKeepsEveryFlagAsItWasGiven() throws {
        let stage = try Stage()
        let locker = "echo \"100% $XLULL_REASON\" 'a\\b' `echo c` >~/ran"
        try stage.run(
            Self.install, "--prefix", stage.folder + "/my apps", "--autostart", "--", "--timeout", "100ms", "--locker",
            locker)
        let launch =
            "import sys; from gi.repository import Gio; Gio.DesktopAppInfo.new_from_filename(sys.argv[1]).launch()"
        try stage.run("/usr/bin/python3", "-c", launch, stage.folder + "/.config/autostart/xlull.desktop")
        try until("the lock command, which wrote \(stage.lines(of: "ran"))") {
            stage.lines(of: "ran").first?.hasPrefix("100% timeout a") == true
        }
        #expect(
            try stage.lines(of: "ran") == [stage.run("sh", "-c", "XLULL_REASON=timeout; " + locker + "2; cat ~/ran2")])
    }

    @Test func linksAreMadeOnlyOnRequestAndNeverOverTheRealPrograms() throws {
        let home = try Home()
        let link = home.folder + "/p/bin/xss-lock"
        #expect(try home.run(Self.install, "--prefix", home.folder + "/p", "--links").contains("is the real program"))
        #expect(access(link, F_OK) != 0)
        try home.run(
            "sh", "-c",
            "mkdir ~/few; ln -s /usr/bin/* ~/few; rm ~/few/xss-lock; PATH=~/few \"$0\" --prefix ~/p --links",
            Self.install)
        #expect(try home.run(link, "--check", "i3lock").contains("timeout = xset"))
        #expect(access(home.folder + "/p/bin/xautolock", F_OK) != 0)
    }

    @Test func completionsWorkInEachShell() throws {
        let home = try Home()
        let share = Home.prefix + "/share"
        let bash =
            ". \"$0\"; _xlull xlull --window xlull; echo ${COMPREPLY[@]}; _xlull xlull c --on-sleep; echo ${COMPREPLY[@]}"
        #expect(
            try home.run("bash", "-c", bash, share + "/bash-completion/completions/xlull")
                == "--window-timeout --windows\ncount")
        let fish = "source $argv[1]; complete -C 'xlull --reveal u'"
        #expect(try home.run("fish", "-c", fish, share + "/fish/vendor_completions.d/xlull.fish").hasPrefix("unlock"))
        let zsh = """
            zmodload zsh/zpty; zpty shell zsh -f; zpty -w shell "fpath=($0 \\$fpath); autoload compinit; compinit -u; echo re''ady"
            zpty -r shell seen '*ready*'; zpty -w -n shell $'xlull --fallb\\t'; zpty -r shell seen '*ack-locker*'; zpty -d shell
            """
        try home.run("zsh", "-c", zsh, share + "/zsh/site-functions")
    }

    @Test func thePackagesPassLintianAndRunWithoutSwift() throws {
        let stage = try Stage()
        let made = try stage.run(Checkout.root + "/scripts/package", stage.folder + "/dist", limit: 300).split(
            separator: "\n"
        ).map(
            String.init)
        try #require(made.count == 3)
        let deb = made[0]
        let tarball = made[1]
        try stage.run("lintian", "--allow-root", "--fail-on", "error", deb, limit: 300)
        let dependencies = try stage.run("dpkg-deb", "-f", deb, "Depends")
        for library in ["libx11-6", "libxi6", "libxss1", "libxft2", "libpangoxft-1.0-0"] {
            #expect(dependencies.contains(library))
        }
        #expect(!dependencies.contains("swift"))
        // Ubuntu 22.04 has these versions.
        #expect(dependencies.contains("libc6 (>= 2.34)"))
        #expect(dependencies.contains("libx11-6 (>= 2:1.7.0), libx11-xcb1,"))
        try stage.run("dpkg-deb", "-x", deb, stage.folder + "/deb")
        for program in ["bin/xlull", "bin/xlull-start", "libexec/xlull/xlull-painter", "libexec/xlull/xlull-report"] {
            let headers = try stage.run("readelf", "-dlW", "\(stage.folder)/deb/usr/\(program)")
            for mark in ["GNU_RELRO", "NOW PIE"] { #expect(headers.contains(mark), "\(program)") }
            #expect(!headers.contains("RUNPATH"), "\(program)")
        }
        #expect(try stage.run("rpm", "-qp", "--requires", made[2]).contains("libc.so.6(GLIBC_2.34)"))
        try runMainJob(from: stage.folder + "/deb/usr", on: stage)
        try stage.run("sh", "-c", "cd; tar xf \"$0\"; ./xlull-*/install.sh --prefix ~/tar", tarball)
        try runMainJob(from: stage.folder + "/tar", on: stage)
    }

    @Test func everyRecipeHasTheProgramsVersion() throws {
        let version = try #require(try Home().run("xlull", "--version").split(separator: " ").last)
        #expect(try Checkout.text("packaging/debian/changelog").hasPrefix("xlull (\(version)-"))
        #expect(try Checkout.text("packaging/xlull.spec").contains("Version:        \(version)\n"))
        #expect(try Checkout.text("packaging/PKGBUILD").contains("pkgver=\(version)\n"))
    }

    @Test func theDemonstrationSavesItsScreenshotsAndEnds() throws {
        let home = try Home()
        #expect(
            try home.run(Checkout.root + "/scripts/demo", home.folder + "/shots", limit: 120).contains(
                "5. After the unlock"))
        let shots = ["before", "cleared", "after"].map {
            FileManager.default.contents(atPath: "\(home.folder)/shots/\($0).png")
        }
        let pngSignature: [UInt8] = [0x89, 0x50]
        for shot in shots { #expect(shot?.starts(with: pngSignature) == true) }
        #expect(shots[0] != shots[1])
        #expect(home.processes(named: "Xvfb").isEmpty)
    }

    @Test func anOutsidePackageUsesIdleKitWhichIsAGoodGuest() throws {
        let stage = try Stage()
        allowBuilding(in: stage)
        let guest = stage.folder + "/Guest"
        try stage.run("cp", "-r", Stage.fixtures + "/Guest", guest)
        try stage.write(
            "Guest/Package.swift",
            """
            // swift-tools-version: 6.0
            import PackageDescription
            let package = Package(
                name: "Guest", dependencies: [.package(url: "\(try makeRepository(in: stage))", branch: "main")],
                targets: [.executableTarget(name: "Guest", dependencies: [.product(name: "IdleKit", package: "xlull")])])
            """)
        try stage.run("nice", "swift", "build", "-j", "1", "--package-path", guest, limit: 600)
        let host = try stage.start(guest + "/.build/debug/Guest")
        try host.awaitOutput("ready")
        try stage.stopServer()
        let expected = [
            "nothing left behind", "no signal handlers", "host's error handler", "ready",
            "failed(the X server has gone, or does not answer)",
            "host's IO error handler",
        ]
        #expect(try host.wait().output.split(separator: "\n").map(String.init) == expected)
    }
}
