/// The covers and window warnings that should be on the screen. The difference between two plans gives the orders.
struct CoverPlan {
    private var captions: [WindowID: Caption] = [:]
    /// The covered windows that are open, and so may hold a grab.
    private var open: [WindowID: WindowInfo.Kind] = [:]
    private var warnings: [WindowWarning] = []

    var isEmpty: Bool { captions.isEmpty }
    var hasWarnings: Bool { !warnings.isEmpty }

    func covers(_ id: WindowID) -> Bool {
        captions[id] != nil
    }

    func warnings(newSince last: CoverPlan) -> [WindowWarning] {
        let old = Set(last.warnings.map { $0.window })
        return warnings.filter { !old.contains($0.window) }
    }

    func openWindows(newSince last: CoverPlan) -> [WindowID] {
        open.keys.filter { last.open[$0] == nil }.sorted()
    }

    mutating func cover(_ window: WindowInfo, caption: Caption) {
        captions[window.id] = caption
        if window.isOpen { open[window.id] = window.kind }
    }

    /// Adds a warning for the window. Callers add the warnings in the order of the windows' ids.
    mutating func warn(_ window: WindowInfo, until end: Instant, closes: Bool) {
        let isFleeting = window.kind == .menu || window.kind == .notification
        if window.isOpen, !isFleeting { warnings.append(WindowWarning(window: window.id, end: end, closes: closes)) }
    }

    /// The part of the plan that is about these windows, without warnings.
    func part(for ids: Set<WindowID>) -> CoverPlan {
        var part = CoverPlan()
        for id in ids {
            part.captions[id] = captions[id]
            part.open[id] = open[id]
        }
        return part
    }

    mutating func replacePart(for ids: Set<WindowID>, with part: CoverPlan) {
        for id in ids {
            captions[id] = part.captions[id]
            open[id] = part.open[id]
        }
    }

    /// Removes closed windows from the plan. A cover is destroyed with its window, and the window's id can be reused.
    mutating func forget(_ ids: [WindowID]) {
        replacePart(for: Set(ids), with: CoverPlan())
    }

    func order(after last: CoverPlan, _ context: inout EventContext) {
        let changed = captions.filter { last.captions[$0.key] != $0.value }.sorted { $0.key < $1.key }
        if !changed.isEmpty { context.windows(.cover(changed.map { Cover(window: $0.key, caption: $0.value) })) }

        let uncovered = last.captions.keys.filter { !covers($0) }.sorted()
        if !uncovered.isEmpty { context.windows(.uncover(uncovered)) }

        let menus = openWindows(newSince: last).filter { open[$0] == .menu }
        if !menus.isEmpty { context.windows(.closeMenus(menus)) }

        if warnings != last.warnings { context.order(.showWindowWarnings(warnings)) }
    }
}
