import IdleCore
import Testing

@testable import Settings

/// `any`, and rules that can match nothing.
struct RuleTests {
    private func resolve(_ lines: String) throws -> Resolved {
        try FakeEnvironment(user: "[protect r]\n" + lines.split(separator: ";").joined(separator: "\n")).resolve([
            "xlull"
        ])
    }

    @Test func alternativesAreEnoughForARule() throws {
        let rule = try resolve("any = class=A;ANY: \"title=B c\";any = d;clock = Rule").configuration.rules.first
        #expect(rule?.alternatives == [.className(Glob("A")), .title(Glob("B c")), .classOrInstance(Glob("d"))])
        #expect(rule?.clock == .rule)
    }

    @Test(arguments: [
        ("class = A;class = B", "'any = class=A' and 'any = class=B'"),
        ("class = firefox*;title = *x*;class = chrom*", "'any = class=firefox*' and 'any = class=chrom*'"),
        ("title = *Chart;title = *Labs", "'any = title=*Chart' and 'any = title=*Labs'"),
        ("instance = a?c;instance = abd", "'any = instance=a?c' and 'any = instance=abd'"),
        ("pid = 1;pid = 2", "'any = pid=1' and 'any = pid=2'"), ("match = A;match = B", "'any = A' and 'any = B'"),
        ("class = A;any = class=B;any = class=C", "'any = class=A'"),
    ])
    func aRuleThatCanMatchNothingIsReported(lines: String, advice: String) throws {
        #expect(try resolve(lines).warnings.contains { $0.hasSuffix("write \(advice) in their place") })
    }

    @Test(arguments: [
        ("class = A;class = B;any = title=x", "a section of its own"), ("any = A, B", "an 'any' line for each program"),
        ("class = A|B", "an 'any' line for each program"), ("any = class=A class=B", "an 'any' line for each program"),
    ])
    func soAreAListAndAChoiceThatAnyCannotHold(lines: String, advice: String) throws {
        #expect(try resolve(lines).warnings.contains { $0.hasSuffix(advice) })
    }

    @Test(arguments: [("[protect r]\nclass = A", 1), ("protect = A", 0)])
    func soIsAPolicysRevealThatBelongsToNoRule(rule: String, count: Int) throws {
        let environment = FakeEnvironment(policy: "window-timeout = 1m\nreveal = password\n" + rule)
        #expect(try environment.resolve(["xlull"]).warnings.count == count)
    }

    @Test(arguments: [
        "title = Doe, J | Chart", "class = A;class = a", "title = *Chart*;title = *Labs*", "class = fire*;class = *fox",
        "class = A;title = B",
        "class = a*;class = ab*", "class = [ab]c;class = b?", "class = A*;any = class=AB;any = class=C",
        "title = a\\*;title = a?",
    ])
    func aRuleThatCanMatchIsNot(lines: String) throws {
        #expect(try !resolve(lines).warnings.contains { $0.hasPrefix("[protect") })
    }
}
