/// A `SettingsEnvironment` that caches files and look-ups of programs, so that it gives the same answer each time and
/// never has to wait for a file twice.
package final class RememberedEnvironment: SettingsEnvironment {
    let machine: any SettingsEnvironment
    private(set) var readings: [String: FileReading]
    private(set) var programs: [String: Bool]
    package private(set) lazy var runningPrograms: [String] = machine.runningPrograms

    package init(
        _ machine: any SettingsEnvironment, readings: [String: FileReading] = [:], programs: [String: Bool] = [:]
    ) {
        self.programs = programs
        self.machine = machine
        self.readings = readings
    }

    package func variable(_ name: String) -> String? {
        machine.variable(name)
    }

    package func isInstalled(_ program: String) -> Bool {
        let answer = programs[program] ?? machine.isInstalled(program)
        programs[program] = answer
        return answer
    }

    package func resource(_ name: String, of program: String) -> String? {
        machine.resource(name, of: program)
    }

    package func file(at path: String, limit: Int) -> FileReading {
        let reading = readings[path] ?? machine.file(at: path, limit: limit)
        readings[path] = reading
        return reading
    }
}
