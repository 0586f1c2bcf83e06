#pragma once

#include <X11/extensions/Xrandr.h>
#include <libintl.h>
#include <pango/pangoxft.h>
