import TestSupport
import Testing

/// Promise 10 of docs/architecture.md. The referee is a second desk, which has no xlull.
@Suite(.ownThreads) struct TwinDeskTests {
    private static let managers: [Stage.Manager] = [.openbox, .i3, .xfwm4, .awesome, .bspwm, .dwm]

    @Test(arguments: zip(managers, managers.indices))
    func theDeskIsAsThePlainLockerWouldHaveLeftIt(manager: Stage.Manager, seed: Int) throws {
        var random = Seeded(seed)
        let plain = try Twin(manager, hasXlull: false)
        let guest = try Twin(manager, hasXlull: true)
        for situation in Twin.Situation.allCases.shuffled(using: &random) {
            let focused = random.number(0...2)
            let pointed = (focused + random.number(1...2)) % 3
            for twin in [plain, guest] {
                try twin.work(in: focused, pointingAt: pointed)
                try twin.begin(situation)
            }
            try awaitAlike(plain, guest, "before the lock over \(situation)")
            for twin in [plain, guest] {
                try twin.lock(in: situation)
                try twin.unlock()
            }
            try awaitAlike(plain, guest, "after the lock over \(situation)")
            for twin in [plain, guest] { try twin.type() }
            try awaitAlike(plain, guest, "after the lock over \(situation), and a key")
            for twin in [plain, guest] { try twin.finish(situation) }
        }
    }

    private func awaitAlike(_ plain: Twin, _ guest: Twin, _ moment: String) throws {
        try until("the twins to be alike \(moment):\n\(plain.look)\n\(guest.look)") { plain.look == guest.look }
    }
}
