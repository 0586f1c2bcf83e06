import Control

/// A desk's days as SVG, with a row for each day on which a daemon ran.
struct TimeLinePicture {
    private static let labelWidth = 76
    private static let rowHeight = 15
    /// The most days in one picture. A picture is not split across printed pages, so a long period gets several.
    private static let mostRows = 31
    private static let hoursPerLabel = 3
    private static let findingMark = "m-4-7h8l-4 8z"

    private let slots: [Int: [Days.Shade]]
    /// The slots with a finding, by day.
    private var marks: [Int: Set<Int>] = [:]

    init(of desk: Desk) {
        slots = desk.days?.slots ?? [:]
        for finding in desk.findings {
            let (day, slot) = (LocalTime(finding.time).sinceLocalEpoch / Days.slotLength).quotientAndRemainder(
                dividingBy: Days.slotsPerDay)
            marks[day, default: []].insert(slot)
        }
    }

    static var legend: String {
        let samples: [(shape: String, label: String)] =
            Days.Shade.allCases.map { (shape: #"class=\#($0.rawValue) d="M0 6h14""#, label: $0.label) }
            + [(#"class=finding d="M7 9\#(findingMark)""#, "a finding")]
        return samples.map { "<span><svg width=14 height=12><path \($0.shape)/></svg> \($0.label)</span>" }
            .joined(separator: " ")
    }

    var markup: String {
        let days = Set(slots.keys).union(marks.keys).sorted()
        return stride(from: 0, to: days.count, by: Self.mostRows).map { picture(of: days[$0...].prefix(Self.mostRows)) }
            .joined()
    }

    private func picture(of days: ArraySlice<Int>) -> String {
        let size = "\(Self.labelWidth + Days.slotsPerDay + 4) \((days.count + 1) * Self.rowHeight)"
        let hours = stride(from: 0, to: 24, by: Self.hoursPerLabel).map { hour in
            let x = hour * Days.slotsPerDay / 24
            return #"<path class=tick d="M\#(x) 3v13"/><text x=\#(x + 3) y=11>\#(hour):00</text>"#
        }
        let rows = days.enumerated().map { row(for: $1, middle: ($0 + 1) * Self.rowHeight + Self.rowHeight / 2) }
        return
            #"<svg class=days viewBox="-\#(Self.labelWidth) 0 \#(size)">\#(hours.joined())\#n\#(rows.joined())</svg>\#n"#
    }

    private func row(for day: Int, middle: Int) -> String {
        var paths: [Days.Shade: String] = [:]
        var rest = (slots[day] ?? Array(repeating: .nothing, count: Days.slotsPerDay))[...]
        while let shade = rest.first {
            let length = rest.prefix { $0 == shade }.count
            paths[shade, default: ""] += "M\(rest.startIndex) \(middle)h\(length)"
            rest = rest.dropFirst(length)
        }
        let date = Timestamp(millisecondsSince1970: day * LocalTime.dayLength).text.prefix(10)
        let shapes = Days.Shade.allCases.compactMap { shade in
            paths[shade].map { #"<path class=\#(shade.rawValue) d="\#($0)"/>"# }
        }
        let findings = marks[day].map { slots in
            #"<path class=finding d="\#(slots.sorted().map { "M\($0) \(middle)\(Self.findingMark)" }.joined())"/>"#
        }
        return "<text x=-\(Self.labelWidth) y=\(middle + 4)>\(date)</text>\(shapes.joined())\(findings ?? "")\n"
    }
}

extension Days.Shade {
    fileprivate var label: String {
        switch self {
        case .nothing: "no record"
        case .unproven: "lock not proven"
        case .late: "past the limit"
        case .open, .locked, .asleep, .disabled: rawValue
        }
    }
}
