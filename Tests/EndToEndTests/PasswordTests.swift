import Foundation
import TestSupport
import Testing

/// `reveal = password` with the real pkcheck, and a click that starts the locker. The desktops' tests have real agents.
@Suite(.ownThreads) struct PasswordTests {
    private static let flags = ["--protect", "records", "--reveal", "password", "--locker", "i3lock -n"]

    /// Starts the stand-in for polkit. `answer` is its reply when it may not prompt the user: `challenge`, `yes` or
    /// `no`.
    /// With `unknown`, xlull's action is not registered. When the stand-in may prompt, it replies with the contents of
    /// the file `verdict`.
    private func startPolkit(on stage: Stage, answering answer: String) throws {
        try stage.startBus("system")
        let polkit = try stage.start(
            "/usr/bin/python3", Stage.fixtures + "/polkit.py", answer, stage.folder + "/verdict")
        try polkit.awaitOutput("ready")
    }

    private func clickCover(on desk: Desk) throws -> Daemon {
        let daemon = try Daemon(on: desk.stage, Self.flags)
        try desk.stage.run("xlull", "--clear")
        desk.x.click()
        return daemon
    }

    @Test(arguments: ["no", "dismissed"])
    func onlyTheRightPasswordRevealsAndTheDeskStaysOpen(refusal: String) throws {
        let desk = try Desk()
        try startPolkit(on: desk.stage, answering: "challenge")
        try desk.stage.write("verdict", refusal)
        let daemon = try clickCover(on: desk)
        #expect(try daemon.next("login").succeeded == false)
        #expect(!desk.x.shows(Eyes.red))
        try desk.stage.write("verdict", "yes")
        desk.x.click()
        try desk.awaitShown()
        #expect(daemon.count("locking") == 0)
    }

    @Test(arguments: [
        (nil, "does not answer"), ("unknown", "lacks the action"), ("challenge", "no polkit agent"),
        ("yes", "without a password"), ("no", "denies"),
    ])
    func whereNobodyWouldAskTheLockerDoesAndCheckSaysWhy(answer: String?, cause: String) throws {
        let desk = try Desk()
        if let answer { try startPolkit(on: desk.stage, answering: answer) }
        try desk.stage.write("verdict", answer ?? "")
        let daemon = try clickCover(on: desk)
        #expect(try daemon.next("locking").reason == "reveal")
        #expect(try daemon.status.cleared == [desk.app.window])
        #expect(try desk.stage.xlull("--check").errors.contains(cause))
    }

    @Test func theActionAsksForTheUsersOwnPasswordEachTimeInEveryLanguage() throws {
        let action = try Checkout.text("packaging/org.xlull.reveal.policy")
        #expect(action.matches(of: /<allow_\w+>(\w+)</).map(\.1) == ["auth_self", "auth_self", "auth_self"])
        #expect(action.matches(of: /<message xml:lang="(\w+)"/).map { String($0.1) } == LanguageTests.languages)
    }

    @Test func xsecurelockShowsItsPromptAndTakesTheFirstKey() throws {
        let desk = try Desk()
        let stage = desk.stage
        let script =
            "#!/bin/sh\nprintf 'P 0\\n\\n'; echo >~/asked asked; read -r _; read -r typed; echo >~/typed $typed\n"
        stage.environment["XSECURELOCK_AUTHPROTO"] = try stage.write("auth", script)
        try stage.run("chmod", "+x", stage.folder + "/auth")
        _ = try Daemon(on: stage, ["--protect", "records", "--reveal", "unlock", "--locker", "xsecurelock"])
        try stage.run("xlull", "--clear")
        desk.x.click()
        try until("the prompt") { stage.lines(of: "asked") == ["asked"] && desk.x.shows(0xffffff) }
        for key in ["a", "b", "Return"] { desk.x.tap(key) }
        try until("the password") { !stage.lines(of: "typed").isEmpty }
        #expect(stage.lines(of: "typed") == ["ab"])
    }
}
