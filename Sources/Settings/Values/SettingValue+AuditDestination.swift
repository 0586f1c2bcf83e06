import IdleCore

extension SettingValue {
    static func auditDestination(_ field: @autoclosure @escaping Field<AuditDestination?>) -> SettingValue {
        let form = ValueForm(operands: [.file], syntax: .path)
        return replacing(
            field(), form: form,
            show: { $0?.written ?? "off" },
            parse: { input in
                switch input.keyword {
                case "", "off", "no", "none": nil
                case "syslog": .syslog
                default: .file(input.text.expandingHome(input.environment.variable("HOME")))
                }
            })
    }
}

extension AuditDestination {
    fileprivate var written: String {
        switch self {
        case .file(let path): path
        case .syslog: "syslog"
        }
    }
}
