/// What happens when the pointer rests in a corner of the screen.
package struct Corners: Equatable, Sendable {
    package enum Action: Equatable, Sendable {
        case nothing, lock, inhibit
    }

    /// Top left, top right, bottom left, bottom right.
    package var actions: [Action] = [.nothing, .nothing, .nothing, .nothing]
    package var size: Int = 10
    package var delay: Duration = .seconds(5)

    package init() {}

    package func action(at pointer: Pointer) -> Action {
        let isRight = pointer.x >= pointer.screenWidth - size
        let isBottom = pointer.y >= pointer.screenHeight - size
        guard isRight || pointer.x < size, isBottom || pointer.y < size else { return .nothing }
        return actions[(isBottom ? 2 : 0) + (isRight ? 1 : 0)]
    }
}

/// The pointer's position, with the size that its screen had at that moment.
package struct Pointer: Equatable, Sendable {
    package var x: Int
    package var y: Int
    package var screenWidth: Int
    package var screenHeight: Int

    package init(x: Int, y: Int, screenWidth: Int, screenHeight: Int) {
        self.x = x
        self.y = y
        self.screenWidth = screenWidth
        self.screenHeight = screenHeight
    }
}
