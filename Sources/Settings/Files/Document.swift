/// All that one file says.
struct Document: Equatable {
    var assignments: [Assignment] = []
    var sections: [Section] = []
    var problems: [Problem] = []
}
