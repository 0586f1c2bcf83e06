/// A machine whose files stay as they were first read. Only a reload takes up an edit, so a file that is half written
/// can spoil neither a `--set` nor the end of one.
final class RememberedFiles: SettingsEnvironment {
    let machine: any SettingsEnvironment
    private var readings: [String: FileReading] = [:]

    init(of machine: any SettingsEnvironment) {
        self.machine = machine
    }

    func variable(_ name: String) -> String? {
        machine.variable(name)
    }

    func isInstalled(_ program: String) -> Bool {
        machine.isInstalled(program)
    }

    var runningPrograms: [String] { machine.runningPrograms }

    func resource(_ name: String, of program: String) -> String? {
        machine.resource(name, of: program)
    }

    func file(at path: String, limit: Int) -> FileReading {
        let reading = readings[path] ?? machine.file(at: path, limit: limit)
        readings[path] = reading
        return reading
    }
}
