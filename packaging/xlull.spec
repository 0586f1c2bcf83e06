# It builds a tree of sources, or packs the programs of a release tarball. Either way they are stripped already.
%global debug_package %{nil}
%global _build_id_links none
%global _missing_build_ids_terminate_build 0

Name:           xlull
Version:        0.3.0
Release:        1%{?dist}
Summary:        Idle locker for X11 that also clears protected windows
# The runtimes of Swift and GCC are linked statically.
License:        MIT AND Apache-2.0 WITH Swift-exception AND GPL-3.0-or-later WITH GCC-exception-3.1
Source0:        xlull-%{version}.tar.gz

BuildRequires:  swift-lang >= 6.0
BuildRequires:  binutils clang gettext lld
BuildRequires:  pkgconfig(pangoxft) pkgconfig(x11-xcb) pkgconfig(xext) pkgconfig(xi) pkgconfig(xrandr)
BuildRequires:  pkgconfig(xscrnsaver) pkgconfig(xcb-record) pkgconfig(xcb-res) pkgconfig(xcb-xtest)
# dnf adds a locker only where none of these is installed.
Recommends:     (i3lock or xsecurelock or slock or cinnamon-screensaver or gnome-shell or kscreenlocker or light-locker or mate-screensaver or xfce4-screensaver or xscreensaver-base)
Recommends:     systemd-libs
Suggests:       polkit pulseaudio-utils upower

%description
When nobody is using the desktop, xlull covers the windows of chosen
applications, locks the screen, checks that the lock happened, and brings the
windows back after the unlock. It locks before sleep, stays out of films and
calls, obeys a system-wide policy and keeps an audit log. It understands the
command lines of xautolock and xss-lock.

%prep
%autosetup

%build
[ ! -f Package.swift ] || scripts/build

%install
DESTDIR=%{buildroot} ./install.sh --prefix /usr
mv %{buildroot}/usr/share/zsh/vendor-completions %{buildroot}/usr/share/zsh/site-functions

%files
%license LICENSE
%doc /usr/share/doc/xlull
/usr/bin/xlull
/usr/bin/xlull-start
/usr/lib/systemd/user/xlull.service
/usr/libexec/xlull
/usr/share/bash-completion/completions/xlull
/usr/share/fish/vendor_completions.d/xlull.fish
/usr/share/locale/*/LC_MESSAGES/xlull.mo
/usr/share/man/man?/xlull*
/usr/share/polkit-1/actions/org.xlull.reveal.policy
/usr/share/xlull
/usr/share/zsh/site-functions/_xlull
