/// The window's fonts, colours and icons.
#pragma once

#include <imgui.h>

namespace sinew {

inline constexpr ImU32 kAccent = IM_COL32(240, 146, 62, 255);
inline constexpr ImU32 kAccentDim = IM_COL32(140, 88, 44, 255);
inline constexpr ImU32 kPanel = IM_COL32(41, 42, 45, 255);
inline constexpr ImU32 kBar = IM_COL32(31, 32, 34, 255);
inline constexpr ImU32 kField = IM_COL32(27, 28, 30, 255);
inline constexpr ImU32 kRaised = IM_COL32(62, 64, 69, 255);
inline constexpr ImU32 kFill = IM_COL32(78, 81, 88, 255);
inline constexpr ImU32 kText = IM_COL32(224, 225, 228, 255);
inline constexpr ImU32 kQuietText = IM_COL32(146, 149, 156, 255);
inline constexpr ImU32 kFailureText = IM_COL32(255, 128, 116, 255);

/// Font Awesome 4.
namespace icon {
inline constexpr const char* kCopy = "\uf0c5";
inline constexpr const char* kCurves = "\uf201";
inline constexpr const char* kKey = "\uf084";
inline constexpr const char* kLoop = "\uf079";
inline constexpr const char* kMore = "\uf0d7";
inline constexpr const char* kBack = "\uf048";
inline constexpr const char* kDone = "\uf00c";
inline constexpr const char* kEnd = "\uf050";
inline constexpr const char* kExport = "\uf019";
inline constexpr const char* kForward = "\uf051";
inline constexpr const char* kFrame = "\uf0b2";
inline constexpr const char* kHidden = "\uf070";
inline constexpr const char* kOpen = "\uf07c";
inline constexpr const char* kPause = "\uf04c";
inline constexpr const char* kPlay = "\uf04b";
inline constexpr const char* kRedo = "\uf064";
inline constexpr const char* kReset = "\uf0e2";
inline constexpr const char* kSave = "\uf0c7";
inline constexpr const char* kSearch = "\uf002";
inline constexpr const char* kShown = "\uf06e";
inline constexpr const char* kStart = "\uf049";
inline constexpr const char* kUndo = "\uf112";
inline constexpr const char* kWarning = "\uf071";
}  // namespace icon

/// `scale` is the display's, 1 at 96 dots an inch.
void applyTheme(float scale);
/// In place of those that it has loaded.
void loadFonts(float scale);

[[nodiscard]] ImFont* boldFont();

/// Lengths in the window are multiples of the text's height.
[[nodiscard]] inline float em(float count) { return count * ImGui::GetFontSize(); }

}  // namespace sinew
