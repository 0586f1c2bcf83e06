/// Calls `ask` for every input without waiting. When the last answer has come, calls `finish` with all the answers in
/// the order of the inputs.
func gather<Input, Answer>(
    _ inputs: [Input], ask: (Input, _ answer: @escaping ([Answer]) -> Void) -> Void,
    then finish: @escaping ([Answer]) -> Void
) {
    guard !inputs.isEmpty else { return finish([]) }
    var answers = [[Answer]?](repeating: nil, count: inputs.count)
    for (index, input) in inputs.enumerated() {
        ask(input) { answer in
            answers[index] = answer
            if !answers.contains(where: { $0 == nil }) { finish(answers.flatMap { $0 ?? [] }) }
        }
    }
}
