/// The parsed contents of one configuration or policy file.
struct Document: Equatable {
    var assignments: [Assignment] = []
    var sections: [Section] = []
    var problems: [Problem] = []
}
