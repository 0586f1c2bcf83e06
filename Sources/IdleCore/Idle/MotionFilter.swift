/// Tells a trembling pointer from one that is moved.
struct MotionFilter {
    private var restingPlace: Pointer?

    /// The distance is from where the pointer rested, so jitter never adds up.
    mutating func hasLeftItsPlace(_ pointer: Pointer, radius: Int) -> Bool {
        let origin = restingPlace ?? pointer
        let across = pointer.x - origin.x
        let down = pointer.y - origin.y
        let hasLeft = across * across + down * down > radius * radius
        restingPlace = hasLeft ? pointer : origin
        return hasLeft
    }
}
