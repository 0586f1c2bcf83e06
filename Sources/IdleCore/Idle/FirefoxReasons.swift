/// Recognises the inhibitors that Firefox takes for sound alone. They differ from those for a film only in their
/// reason, which is in the user's language.
enum FirefoxReasons {
    static func meanSound(_ reason: String) -> Bool {
        sound.utf8.split(separator: UInt8(ascii: "\n")).contains { $0.elementsEqual(reason.utf8) }
    }

    /// One reason a line. The first is what older versions send. The rest are Mozilla's translations of
    /// `WakeLockAudioPlaying` in Firefox 153.
    private static let sound = """
        audio-playing
        Afspiller lyd
        Atskaņo audio
        Audio-reprodukcija
        Audioa erreproduzitzen
        Audiowiedergabe
        Awdijo wothrać
        Awdio wótgraś
        Chwarae sain
        Ehendu mba’epu
        Geluid afspelen
        Hang lejátszása
        Lecture audio en cours
        Luajtje audioje
        Lûd ôfspylje
        Memutar audio
        Odtwarzanie dźwięku
        Playing audio
        Predvajanje zvoka
        Prehráva zvuk
        Přehrává zvuk
        Redare audio
        Reproducer audio
        Reproduciendo audio
        Reproduzindo áudio
        Reproduzir áudio
        Riproduzion audio in cors
        Riproduzione audio in corso
        S'està reproduint àudio
        Ses çalınıyor
        Sono ludata
        Spelar av lyd
        Spelar upp ljud
        Spiller av lyd
        Đang phát âm thanh
        Αναπαραγωγή ήχου
        Аудио ойнау
        Воспроизведение звука
        Відтворення аудіо
        Дар ҳоли пахши аудио
        Прайграванне гуку
        Репродукција звука
        ניגון שמע
        آڈیو چلدی پئی اے
        در حال پخش صدا
        กำลังเล่นเสียง
        გაშვებული ხმა
        正在播放聲音
        正在播放音频
        音声を再生中
        오디오 재생
        """
}
