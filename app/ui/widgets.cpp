#include "app/ui/widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

std::optional<int> segmentsAcross(float rowWidth, std::span<const std::string> labels, int chosen) {
    std::optional<int> clicked;
    const float width = (rowWidth + 2) / static_cast<float>(labels.size()) - 2;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int i = 0; i < std::ssize(labels); ++i) {
        if (i > 0) ImGui::SameLine(0, 2);
        ImGui::PushStyleColor(ImGuiCol_Button, i == chosen ? kFill : kField);
        if (ImGui::Button(labels[i].c_str(), {width, 0})) clicked = i;
        ImGui::PopStyleColor();
    }
    ImGui::PopStyleVar();
    return clicked;
}

std::optional<double> choiceField(const ParamSpec& spec, double value) {
    std::vector<std::string> labels;
    for (const std::string_view word : split(spec.choices, " ")) labels.push_back(displayName(std::string(word)));
    const float room = ImGui::CalcItemWidth() / static_cast<float>(labels.size()) - em(0.4F);
    if (std::ranges::any_of(labels,
                            [&](const std::string& label) { return ImGui::CalcTextSize(label.c_str()).x > room; }))
        return listField("##choice", labels, static_cast<int>(value));
    return segmentsAcross(ImGui::CalcItemWidth(), labels, static_cast<int>(value));
}

std::optional<double> sliderField(const ParamSpec& spec, double value, bool automatic, bool changed) {
    const Range range{spec.slider.low / spec.unit.size, spec.slider.high / spec.unit.size};
    const bool logarithmic = range.low > 0 && range.high > 1000 * range.low;
    double shown = value / spec.unit.size;
    const double share = logarithmic ? std::log(shown / range.low) / std::log(range.high / range.low)
                                     : (shown - range.low) / (range.high - range.low);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const auto bar = [&](double part, ImU32 colour) {
        ImGui::GetWindowDrawList()->AddRectFilled(
            at, {at.x + static_cast<float>(part) * ImGui::CalcItemWidth(), at.y + ImGui::GetFrameHeight()}, colour,
            ImGui::GetStyle().FrameRounding);
    };
    bar(1, kField);
    if (share > 0.02) bar(std::min(share, 1.0), changed ? kAccentDim : kFill);
    const char* digits = logarithmic                     ? "%.1e"
                         : spec.whole || range.high > 40 ? "%.0f"
                         : range.high > 10               ? "%.1f"
                                                         : "%.2f";
    const std::string format = fmt::format("{}{} {}", automatic ? "Auto  " : "", digits, spec.unit.symbol);
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
        ImGui::PushStyleColor(part, 0U);
    const bool moved = ImGui::SliderScalar("##value", ImGuiDataType_Double, &shown, &range.low, &range.high,
                                           format.c_str(), logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    ImGui::PopStyleColor(3);
    if (!moved || !std::isfinite(shown)) return std::nullopt;
    return std::clamp((spec.whole ? std::round(shown) : shown) * spec.unit.size, spec.valid.low, spec.valid.high);
}

bool keyDiamond(KeyMark mark) {
    ImGui::SameLine(0, 0);
    const bool isClicked = ImGui::InvisibleButton("key", {em(1.1F), ImGui::GetFrameHeight()});
    const ImVec2 centre{ImGui::GetItemRectMin().x + em(0.65F), ImGui::GetItemRectMin().y + ImGui::GetFrameHeight() / 2};
    const ImU32 colour = mark != KeyMark::Unkeyed ? kAccent : ImGui::IsItemHovered() ? kText : kQuietText;
    if (mark == KeyMark::OnKey)
        ImGui::GetWindowDrawList()->AddNgonFilled(centre, em(0.36F), colour, 4);
    else
        ImGui::GetWindowDrawList()->AddNgon(centre, em(0.32F), colour, 4);
    tooltip(mark == KeyMark::OnKey ? "Removes the key on this frame" : "Keys it on this frame");
    return isClicked;
}

}  // namespace

void tooltip(std::string_view text) {
    if (text.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(22));
    colouredText(kText, text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void colouredText(ImU32 colour, std::string_view text) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopStyleColor();
}

void caption(const ImVec2& at, const std::string& text) {
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + size.x + em(1), at.y + size.y + em(0.5F)},
                                              IM_COL32(20, 20, 22, 200), em(0.25F));
    ImGui::GetWindowDrawList()->AddText({at.x + em(0.5F), at.y + em(0.25F)}, kText, text.c_str());
}

void failureText(std::string_view text) {
    ImGui::PushTextWrapPos();
    colouredText(kFailureText, text);
    ImGui::PopTextWrapPos();
}

void heading(std::string_view text) {
    ImGui::PushFont(boldFont());
    colouredText(kText, text);
    ImGui::PopFont();
}

bool section(const char* label, bool startsOpen) {
    ImGui::Spacing();
    ImGui::PushFont(boldFont());
    ImGui::PushStyleColor(ImGuiCol_Header, IM_COL32(52, 53, 57, 255));
    const bool open = ImGui::CollapsingHeader(label, startsOpen ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ImGui::PopStyleColor();
    ImGui::PopFont();
    return open;
}

bool toolButton(const std::string& label, std::string_view tip, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, on ? kAccent : kRaised);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, on ? kAccent : kFill);
    ImGui::PushStyleColor(ImGuiCol_Text, on ? kField : kText);
    const bool pressed = ImGui::Button(label.c_str(), {width, 0});
    ImGui::PopStyleColor(3);
    tooltip(tip);
    return pressed;
}

bool flatButton(const std::string& label, std::string_view tip, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    const bool pressed = ImGui::Button(label.c_str());
    ImGui::PopStyleColor(2);
    tooltip(tip);
    return pressed;
}

void rowLabel(std::string_view label, std::string_view tip, float margin) {
    ImGui::AlignTextToFramePadding();
    colouredText(IM_COL32(190, 192, 197, 255), label);
    tooltip(tip);
    ImGui::SameLine(em(8.2F));
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - margin);
}

bool textField(const char* id, const std::string& hint, std::string& text, ImGuiInputTextFlags flags) {
    constexpr std::size_t kRoomToType = 4096;
    text.resize(text.size() + kRoomToType);
    const bool result = ImGui::InputTextWithHint(id, hint.c_str(), text.data(), text.size(), flags);
    text.resize(text.find('\0'));
    return result;
}

std::optional<int> listField(const char* id, std::span<const std::string> choices, int chosen) {
    std::optional<int> result;
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 arrow{at.x + ImGui::CalcItemWidth() - em(1.3F), at.y + ImGui::GetStyle().FramePadding.y};
    const bool isOpen =
        ImGui::BeginCombo(id, choices[chosen].c_str(), ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge);
    list.AddText(arrow, kQuietText, icon::kMore);
    if (!isOpen) return result;
    for (int i = 0; i < static_cast<int>(choices.size()); ++i) {
        ImGui::PushID(i);
        if (ImGui::Selectable(choices[i].c_str(), i == chosen)) result = i;
        if (i == chosen) ImGui::SetItemDefaultFocus();
        ImGui::PopID();
    }
    ImGui::EndCombo();
    return result;
}

bool beginDialog(const char* title, bool opens, float widthInEms) {
    if (opens) ImGui::OpenPopup(title);
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({em(widthInEms), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.2F), em(1)});
    const bool open = ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (!open) return false;
    heading(title);
    ImGui::Dummy({0, em(0.4F)});
    return true;
}

void endDialog(const char* cancel) {
    ImGui::SameLine();
    if (toolButton(cancel, "", false, em(6)) || isKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

std::optional<ParamEdit> paramRow(const ParamSpec& spec, double value, double automatic, KeyMark mark) {
    const std::string key(spec.key);
    ImGui::PushID(key.c_str());
    rowLabel(spec.label, spec.tooltip, em(mark == KeyMark::None ? 1.7F : 2.7F));
    const bool changed = std::abs(value - spec.initial) > 1e-9 * std::abs(spec.initial);
    const bool isAutomatic = spec.canBeAutomatic() && !changed;
    std::optional<double> next = spec.choices.empty()
                                     ? sliderField(spec, isAutomatic ? automatic : value, isAutomatic, changed)
                                     : choiceField(spec, value);
    int gesture = spec.choices.empty() ? gestureOfItem() : 0;
    const bool togglesKey = mark != KeyMark::None && keyDiamond(mark);
    if (changed) {
        ImGui::SameLine(0, 0);
        if (flatButton(icon::kReset, "Reset to " + spec.format(spec.initial), kAccent)) {
            next = spec.initial;
            gesture = 0;
        }
    }
    ImGui::PopID();
    if (togglesKey) return ParamEdit{spec.format(isAutomatic ? automatic : value), 0, true};
    if (!next) return std::nullopt;
    return ParamEdit{spec.format(*next), gesture};
}

int gestureOfItem() {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID began = ImGui::GetID("drag began");
    if (ImGui::IsItemActivated()) storage.SetInt(began, ImGui::GetFrameCount());
    return storage.GetInt(began);
}

float columnWidth(int columns) {
    return (ImGui::GetWindowContentRegionMax().x - ImGui::GetWindowContentRegionMin().x + 2) /
               static_cast<float>(columns) -
           2;
}

std::optional<int> segments(const std::vector<std::string>& labels, int chosen) {
    return segmentsAcross(ImGui::GetContentRegionAvail().x, labels, chosen);
}

std::optional<NumberEdit> numberRow(const ParamSpec& spec, double value) {
    const std::optional<ParamEdit> edit = paramRow(spec, value);
    if (!edit) return std::nullopt;
    return NumberEdit{spec.parse(edit->value), edit->gesture};
}

void hint(std::string_view text) {
    ImGui::PushTextWrapPos();
    colouredText(kQuietText, text);
    ImGui::PopTextWrapPos();
}

ImU32 faded(ImU32 colour, float opacity) {
    ImVec4 parts = ImGui::ColorConvertU32ToFloat4(colour);
    parts.w *= opacity;
    return ImGui::ColorConvertFloat4ToU32(parts);
}

std::string displayName(std::string name) {
    std::ranges::replace(name, '_', ' ');
    const auto raise = [](char& c) { c = static_cast<char>(std::toupper(static_cast<unsigned char>(c))); };
    if (name.ends_with(" l") || name.ends_with(" r")) raise(name.back());
    if (!name.empty()) raise(name.front());
    return name;
}

bool isKeyPressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key));
#else
    return ImGui::IsKeyPressed(key);
#endif
}

}  // namespace sinew
