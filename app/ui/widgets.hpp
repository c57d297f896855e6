#pragma once

#include <string>
#include <vector>

#include "app/ui/theme.hpp"
#include "engine/scene/param.hpp"

namespace sinew {

/// For the item before.
void tooltip(std::string_view text);
void colouredText(ImU32 colour, std::string_view text);
/// Text on a dark plate, over the picture.
void caption(const ImVec2& at, const std::string& text);
/// In red, wrapped to the window.
void failureText(std::string_view text);
void heading(std::string_view text);
/// A heading that folds; returns whether it is open.
bool section(const char* label, bool startsOpen);

/// Lit while `on`.
bool toolButton(const std::string& label, std::string_view tip, bool on = false, float width = 0);
bool flatButton(const std::string& label, std::string_view tip, ImU32 colour = kText);

/// A row's name. The next item fills the row, up to `margin` from its end.
void rowLabel(std::string_view label, std::string_view tip, float margin = 0);
/// Returns true when the text changes, or as `flags` say.
bool textField(const char* id, const std::string& hint, std::string& text, ImGuiInputTextFlags flags = 0);

/// A field that opens a list. Returns the index that was chosen.
[[nodiscard]] std::optional<int> listField(const char* id, std::span<const std::string> choices, int chosen);

/// A modal dialog. endDialog() adds Cancel beside the last button.
[[nodiscard]] bool beginDialog(const char* title, bool opens, float widthInEms = 36);
void endDialog(const char* cancel = "Cancel");

struct ParamEdit {
    std::string value;
    int gesture;              ///< the same throughout one drag
    bool togglesKey = false;  ///< its diamond was clicked
};

/// A row's diamond: none, or whether the value has keys, and one on this frame.
enum class KeyMark { None, Unkeyed, Between, OnKey };

/// While `value` is automatic the row shows `automatic`.
[[nodiscard]] std::optional<ParamEdit> paramRow(const ParamSpec& spec, double value, double automatic = 0,
                                                KeyMark mark = KeyMark::None);

/// Call it right after an item: the same number throughout one drag of that item.
[[nodiscard]] int gestureOfItem();

/// The width of one of `columns` buttons that fill a row.
[[nodiscard]] float columnWidth(int columns);
/// A row of choices of which one is lit. Returns the one that was clicked.
[[nodiscard]] std::optional<int> segments(const std::vector<std::string>& labels, int chosen);

struct NumberEdit {
    double value;
    int gesture;
};
/// paramRow(), for a number that is not a setting.
[[nodiscard]] std::optional<NumberEdit> numberRow(const ParamSpec& spec, double value);

[[nodiscard]] bool isKeyPressed(ImGuiKey key);

/// Quiet text, wrapped to the panel.
void hint(std::string_view text);

/// `colour` with its alpha times `opacity`.
[[nodiscard]] ImU32 faded(ImU32 colour, float opacity);

/// "biceps_long_head_l" as "Biceps long head L".
[[nodiscard]] std::string displayName(std::string name);

}  // namespace sinew
