/// Values by window id, in order of id.
///
/// It stands in for `Dictionary`, whose order changes from run to run, and which in Embedded Swift needs
/// `arc4random_buf`, a function that glibc has only since 2.36.
package struct WindowTable<Value> {
    package private(set) var ids: [WindowID] = []
    /// In the order of `ids`. Change the values, not their number.
    package var values: [Value] = []

    package init() {}

    package func index(of id: WindowID) -> Int? {
        let place = place(of: id)
        return place < ids.count && ids[place] == id ? place : nil
    }

    package subscript(id: WindowID) -> Value? {
        get { index(of: id).map { values[$0] } }
        set {
            switch (index(of: id), newValue) {
            case (let index?, let value?):
                values[index] = value
            case (let index?, nil):
                ids.remove(at: index)
                values.remove(at: index)
            case (nil, let value?):
                values.insert(value, at: place(of: id))
                ids.insert(id, at: place(of: id))
            case (nil, nil):
                break
            }
        }
    }

    private func place(of id: WindowID) -> Int {
        var (low, high) = (0, ids.count)
        while low < high {
            let middle = (low + high) / 2
            if ids[middle] < id { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
