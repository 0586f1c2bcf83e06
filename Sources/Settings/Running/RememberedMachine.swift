/// A machine that gives each answer as it first gave it, and so never has to wait for a file twice.
package final class RememberedMachine: SettingsEnvironment {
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
