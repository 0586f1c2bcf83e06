/// Tells a jittering pointer from one that a person moves.
struct MotionFilter {
    private var restingPlace: Pointer?

    /// Returns true if the pointer is more than `radius` pixels from where it rested. The distance is not measured from
    /// the previous sample, so jitter never adds up.
    mutating func hasLeftItsPlace(_ pointer: Pointer, radius: Int) -> Bool {
        let origin = restingPlace ?? pointer
        let across = pointer.x - origin.x
        let down = pointer.y - origin.y
        let hasLeft = across * across + down * down > radius * radius
        restingPlace = hasLeft ? pointer : origin
        return hasLeft
    }
}
