import Foundation
import TestSupport
import Testing

/// The translations of what is shown on the screen.
@Suite(.ownThreads) struct LanguageTests {
    static let languages = ["de", "es", "fr", "ja", "pt"]

    @Test(arguments: languages)
    func noSentenceIsMissingOrLeftOver(language: String) throws {
        let source = try Checkout.text("Sources/xlull-painter/Sign.swift")
        let sentences = source.matches(of: /translated\(\s*"([^"]+)"/).map(\.1)
        let entries = try Checkout.text("po/\(language).po").matches(of: /msgid "(.+)"\nmsgstr "(.+)"/)
        #expect(sentences.count == source.ranges(of: "translated(").count)
        #expect(Set(entries.map(\.1)) == Set(sentences))
        for entry in entries { #expect(entry.2.ranges(of: "{}").count == entry.1.ranges(of: "{}").count, "\(entry.1)") }
    }

    /// Returns the pixels of a cover that a daemon draws with these environment variables and flags.
    private func cover(on stage: Stage, _ variables: [String] = [], _ flags: [String] = []) throws -> [UInt] {
        _ = try Daemon(on: stage, ["--protect", "records"] + flags, launcher: ["env"] + variables + ["xlull"])
        try stage.run("xlull", "--clear")
        var pixels: [UInt] = []
        try until("a caption that stays") {
            let before = pixels
            keep(for: 0.2)
            pixels = try stage.x.pixels(stride: 1)
            return pixels.contains(Eyes.ink) && pixels == before
        }
        #expect(try stage.run("xlull", "--status").hasPrefix("state:     active"))
        try stage.run("xlull", "--exit")
        return pixels
    }

    @Test func eachLanguageAndANoticeChangeWhatIsDrawn() throws {
        let stage = try Stage()
        _ = try App(.xterm, on: stage)
        try stage.run("localedef", "-i", "en_GB", "-f", "UTF-8", "\(stage.folder)/en_GB.UTF-8")
        let locale = ["LOCPATH=\(stage.folder)", "LANG=en_GB.UTF-8"]
        let english = try cover(on: stage, locale)
        let isSwedishEnglish = try cover(on: stage, locale + ["LANGUAGE=sv"]) == english
        #expect(isSwedishEnglish)
        let translated = try Self.languages.map { try cover(on: stage, locale + ["LANGUAGE=\($0)"]) }
        let notices = try ["x", "<i></i>x", "שלום"].map { try cover(on: stage, locale, ["--notice", $0]) }
        let kinds = Set([english] + translated + notices).count
        #expect(kinds == 9)
    }

    @Test func aHiddenTitleIsTranslatedAndAnyLanguagesDaemonPutsTheRealOneBack() throws {
        let stage = try Stage()
        let window = "\(try App(.xterm, on: stage).window)"
        func title() throws -> String { try stage.run("env", "LC_ALL=C.UTF-8", "xprop", "-id", window, "WM_NAME") }
        let real = try title()
        var titles: Set<String> = [real]
        for language in ["en"] + Self.languages {
            let daemon = try Daemon(
                on: stage, ["--protect", "records"], launcher: ["env", "LC_ALL=\(language)_XX", "xlull"])
            #expect(try title() == real)
            try stage.run("xlull", "--clear")
            titles.insert(try title())
            daemon.process.signal(SIGKILL)
            try daemon.process.wait()
        }
        #expect(titles.count == 7)
    }
}
