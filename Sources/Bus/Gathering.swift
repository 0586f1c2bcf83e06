/// Asks one question of each input, all at once, and hands over the answers in the inputs' order when the last has come.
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
