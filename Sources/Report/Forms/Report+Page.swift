import Control

/// One HTML page with no script and no outside resource.
extension Report {
    private static let head = """
        <!DOCTYPE html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <title>xlull report</title>
        <style>
        body { font: 14px/1.45 sans-serif; color: #1b1f24; background: #fff; max-width: 820px; margin: 2em auto; padding: 0 1em;
          overflow-wrap: anywhere }
        h1 { font-size: 24px; padding: .4em .6em; border-left: 8px solid #2d7a46; background: #edf6ef }
        h1.marked { border-color: #c1121f; background: #fcefef }
        h2 { font-size: 18px; margin-top: 2em }
        h3 { font-size: 14px; margin: 1.2em 0 .2em }
        h2, h3 { break-after: avoid }
        table { border-collapse: collapse; width: 100% }
        th, td { text-align: left; vertical-align: top; padding: .15em 1em .15em 0; border-bottom: 1px solid #dde1e6 }
        th, .findings td:not(:last-child) { white-space: nowrap }
        .findings td:first-child { width: 11em }
        .findings td:nth-child(2) { width: 6em }
        .desks td:nth-child(n+3), .desks th:nth-child(n+3) { text-align: right }
        tr { break-inside: avoid }
        tr.marked td:last-child { color: #c1121f; font-weight: bold }
        .legend span { margin-right: .6em; white-space: nowrap }
        .days { display: block; width: 100%; break-inside: avoid }
        svg { fill: none; stroke-width: 12 }
        .tick { stroke: #9aa3ad; stroke-width: 1 }
        text { fill: #57606a; font-size: 11px }
        .nothing { stroke: #f3f4f6 } .open { stroke: #b7d9f2 } .locked { stroke: #1f4e79 } .asleep { stroke: #9aa3ad }
        .unproven { stroke: #f2b134 } .disabled { stroke: #a661c9 } .late { stroke: #c1121f }
        .finding { fill: #000; stroke: #fff; stroke-width: 1 }
        </style>
        </head>
        <body>

        """

    func writePage(to output: (String) -> Void) {
        output(Self.head)
        output("<h1\(hasFindings ? " class=marked" : "")>\(verdict)</h1>\n")
        output("<p>\(scope.joined(separator: " ").html)</p>\n")
        if !notes.isEmpty {
            output("<h3>What the logs cannot show</h3>\n<ul>\n\(notes.map { "<li>\($0.html)</li>\n" }.joined())</ul>\n")
        }
        output("<table class=desks>\n<thead><tr>\(Self.headings.map { "<th>\($0)</th>" }.joined())</tr></thead>\n")
        for desk in desks { output(Self.row(desk.cells, isMarked: !desk.findings.isEmpty)) }
        output("</table>\n<h2>Time lines</h2>\n<p class=legend>\(TimeLinePicture.legend)</p>\n")
        for desk in desks { output("<h3>\(desk.name.html)</h3>\n" + TimeLinePicture(of: desk).markup) }
        if hasFindings { output("<h2>Findings</h2>\n") }
        for desk in desks where !desk.findings.isEmpty {
            output("<h3>\(desk.name.html)</h3>\n<table class=findings>\n")
            for finding in desk.findings {
                output(Self.row([LocalTime(finding.time).text, finding.kind.rawValue, finding.text], isMarked: false))
            }
            output("</table>\n")
        }
        output("</body>\n</html>\n")
    }

    private static func row(_ cells: [String], isMarked: Bool) -> String {
        "<tr\(isMarked ? " class=marked" : "")>\(cells.map { "<td>\($0.html)</td>" }.joined())</tr>\n"
    }
}

extension String {
    fileprivate var html: String {
        printable.unicodeScalars.map { "<>&\"'".unicodeScalars.contains($0) ? "&#\($0.value);" : String($0) }.joined()
    }
}
