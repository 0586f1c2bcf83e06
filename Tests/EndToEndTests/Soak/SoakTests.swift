import Foundation
import Testing

/// Plays seeded random moves (a monkey test) on a real X server. `scripts/test --soak` sets the seed and the minutes.
@Suite(.ownThreads) struct SoakTests {
    private struct Failure: CustomStringConvertible {
        /// The moves that were played, ending with the move that failed.
        let story: [Move]
        let cause: String
        let log: String

        /// The start of the cause, which names the broken promise and none of the details.
        var kind: [Substring] { Array(cause.split(separator: " ").prefix(3)) }

        var description: String { "\(cause)\n\(story.map { "\($0)" }.joined(separator: ", "))\n\(log)" }
    }

    private static let managers: [Stage.Manager] = [.none, .openbox, .i3, .picom]
    /// The limit on replays while a failing story is shortened. Each replay takes some seconds.
    private static let mostReplays = 60

    private static func setting(_ name: String) -> Int? {
        ProcessInfo.processInfo.environment[name].flatMap { Int($0) }
    }

    private static func play(_ story: [Move], seed: Int, fault: String? = nil) throws -> (failure: Failure?, looks: Int)
    {
        let game = try Game(under: managers[seed % managers.count], fault: fault)
        do {
            try game.play(story)
            return (nil, game.referee.looks)
        } catch {
            let failure = Failure(story: Array(story.prefix(game.movesPlayed)), cause: "\(error)", log: game.log)
            return (failure, game.referee.looks)
        }
    }

    /// Leaves out ever smaller runs of moves, for as long as the story still fails in the same way.
    private static func shorten(_ first: Failure, seed: Int, fault: String? = nil) throws -> Failure {
        var shortest = first
        var (length, start) = (max(first.story.count / 2, 1), 0)
        for _ in 0..<mostReplays where length > 0 {
            let rest = shortest.story.prefix(start) + shortest.story.dropFirst(start + length)
            if let failure = try play(Array(rest), seed: seed, fault: fault).failure, failure.kind == first.kind {
                shortest = failure
            } else {
                start += length
            }
            if start >= shortest.story.count { (length, start) = (length / 2, 0) }
        }
        return shortest
    }

    @Test func noStoryBreaksAPromise() throws {
        let end = Date() + TimeInterval(60 * (Self.setting("XLULL_SOAK_MINUTES") ?? 1))
        let first = Self.setting("XLULL_SOAK_SEED") ?? 0
        var (seed, looks) = (first, 0)
        while Date() < end {
            let result = try Self.play(Move.story(seed: seed), seed: seed)
            if let failure = result.failure {
                print(
                    "Seed \(seed) fails: \(failure)\nLooking for a shorter story."
                )
                fflush(nil)
                let shortest = try Self.shorten(failure, seed: seed)
                throw Trouble(description: "seed \(seed): \(shortest)")
            }
            looks += result.looks
            seed += 1
        }
        print("Seeds \(first) to \(seed - 1) kept the promises, in \(looks) looks.")
        #expect(looks > 0)
    }

    @Test(arguments: [
        ("NO_HAND_OVER", "a window showed"), ("NO_NOTES", "a window showed"), ("NO_KEY_GRABS", "a key reached"),
    ])
    func theRefereeFindsAFaultThatWasPutIn(fault: String, cause: String) throws {
        let causes = (0..<12).lazy.compactMap {
            try? Self.play(Move.story(seed: $0), seed: $0, fault: fault).failure?.cause
        }
        #expect(causes.contains { $0.hasPrefix(cause) })
    }

    @Test func aFailingStoryIsShortened() throws {
        let needed: [Move] = [.open(.record), .clear, .killDaemon(afterMilliseconds: 0, crashing: false)]
        let story = [.reload, needed[0], .toggleTwice, needed[1], .killBus, needed[2]]
        let failure = try #require(try Self.play(story, seed: 0, fault: "NO_NOTES").failure)
        let shortest = try Self.shorten(failure, seed: 0, fault: "NO_NOTES")
        #expect(shortest.story == needed, "\(shortest)")
    }
}
