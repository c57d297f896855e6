#include "app/ui/face/perform_page.hpp"

#include <numeric>

#include "app/ui/face/face_curves.hpp"
#include "app/ui/setting_rows.hpp"
#include "engine/scene/face_channel.hpp"

namespace sinew {
namespace {

constexpr ParamSpec kIntensityRow{
    .key = "intensity", .label = "Intensity", .initial = 1, .tooltip = "How strongly the expression shows."};
constexpr ParamSpec kEaseRow{.key = "ease",
                             .label = "Ease",
                             .unit = kSecond,
                             .initial = 0.4,
                             .slider = {0, 3},
                             .valid = {0, 3600},
                             .tooltip = "How long the face takes to get there."};
constexpr ParamSpec kApexRow{.key = "apex",
                             .label = "Apex",
                             .unit = kSecond,
                             .initial = 1,
                             .slider = {0, 5},
                             .valid = {0, 3600},
                             .tooltip = "How long the expression holds before the next in the queue may start."};

/// Makes the call now, and plays, so that it is seen at once.
void callAtPlayhead(Workbench& bench, FaceClip clip) {
    clip.frame = bench.playhead();
    editFace(bench, [&](FaceScene& face) { face.clips.push_back(clip); });
    bench.playing = true;
}

/// The row of a setting that comes to `automatic` while it is on auto.
void drawAutomatic(Workbench& bench, std::string_view key, double automatic) {
    const auto& [get, set, spec] =
        *std::ranges::find(faceParams(), key, [](const auto& param) { return param.spec.key; });
    if (const auto edit = paramRow(spec, get(bench.document.scene().actor().settings()), automatic))
        bench.document.set(std::string(spec.key), edit->value, edit->gesture);
}

/// Returns the gesture of an edit.
std::optional<int> drawTiming(FaceClip& clip) {
    std::optional<int> gesture;
    for (const auto& [spec, member] : {std::pair{&kIntensityRow, &FaceClip::intensity},
                                       {&kEaseRow, &FaceClip::duration},
                                       {&kApexRow, &FaceClip::apex}}) {
        if (clip.action != FaceClip::Action::ShowExpression && spec != &kEaseRow) continue;
        if (const auto edit = numberRow(*spec, clip.*member)) {
            clip.*member = edit->value;
            gesture = edit->gesture;
        }
    }
    return gesture;
}

/// Returns whether another was chosen.
bool drawVariant(FaceClip& clip) {
    if (clip.action != FaceClip::Action::ShowExpression) return false;
    std::vector<std::string> choices{"The nearest"};
    for (const UnitWeights& variant : emotionNamed(clip.expression).variants) {
        std::vector<int> units;
        for (int u = 0; u < count(actionUnits()); ++u)
            if (variant(0, u) > 0) units.push_back(u);
        choices.push_back(fmt::format("{}: AU {}", choices.size(), unitList(units)));
    }
    rowLabel("Variant", "Pins one of the emotion's sets of units, whatever the face shows before it.", em(1.7F));
    const std::optional<int> chosen = listField("##variant", choices, clip.variant);
    clip.variant = chosen.value_or(clip.variant);
    return chosen.has_value();
}

/// A clip's row: its colour, its name, and its frame or what it is doing at the playhead.
void drawQueueRow(Workbench& bench, int c, int& selected) {
    const Model& model = bench.model();
    const FaceClip& clip = model.scene.actor().face.clips[c];
    const Performance::Span& span = model.face->spanOf(c);
    const double now = model.timeOf(bench.playhead());
    const bool isActive = !span.dropped && now >= span.start && now < span.end;
    const bool waits = !span.dropped && now >= span.called && now < span.start;
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x - em(1.9F), ImGui::GetFrameHeight());
    if (ImGui::InvisibleButton("clip", size)) selected = selected == c ? -1 : c;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    list.AddRectFilled(at, {at.x + size.x, at.y + size.y},
                       selected == c            ? kAccentDim
                       : ImGui::IsItemHovered() ? kRaised
                                                : kField,
                       rounding);
    if (isActive) {
        const auto done = static_cast<float>(std::isinf(span.end) ? 1 : (now - span.start) / (span.end - span.start));
        list.AddRectFilled(at, {at.x + done * size.x, at.y + size.y}, faded(clipColour(clip), 0.25F), rounding);
    }
    const float textTop = at.y + ImGui::GetStyle().FramePadding.y;
    list.AddCircleFilled({at.x + em(0.75F), at.y + size.y / 2}, em(0.27F), clipColour(clip));
    list.AddText({at.x + em(1.4F), textTop}, span.dropped ? kQuietText : kText, clipName(clip).c_str());
    const std::string state = span.dropped ? "Dropped"
                              : isActive   ? "Playing"
                              : waits      ? "Waiting"
                                           : fmt::format("Frame {:g}", clip.frame);
    list.AddText({at.x + size.x - em(0.5F) - ImGui::CalcTextSize(state.c_str()).x, textTop},
                 isActive || waits || selected == c ? kText : kQuietText, state.c_str());
    ImGui::SameLine(0, 0);
    if (flatButton(kRemoveIcon, "Remove this clip", kQuietText) &&
        bench.document.scene().actor().face.clips == model.scene.actor().face.clips) {
        editFace(bench, [&](FaceScene& face) { face.clips.erase(face.clips.begin() + c); });
        selected = -1;
    }
}

void drawQueue(Workbench& bench, int& selected) {
    const std::vector<FaceClip>& clips = bench.model().scene.actor().face.clips;
    if (clips.empty()) return hint("The buttons add clips at the playhead. Drag them on the timeline to move them.");
    std::vector<int> order(clips.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int c) { return clips[c].frame; });
    for (const int c : order) {
        ImGui::PushID(c);
        drawQueueRow(bench, c, selected);
        if (selected == c && c < count(bench.document.scene().actor().face.clips)) {
            FaceClip clip = bench.document.scene().actor().face.clips[c];
            std::optional<int> gesture = drawTiming(clip);
            if (drawVariant(clip)) gesture = 0;
            if (gesture)
                editFace(
                    bench, [&](FaceScene& face) { face.clips[c] = clip; }, *gesture);
        }
        ImGui::PopID();
    }
    if (toolButton("Remove all", "Empties the queue", false, columnWidth(2)))
        editFace(bench, [](FaceScene& face) { face.clips.clear(); });
}

/// Drags the held units of gaze. The dot goes where the eyes look, as they are seen from the front.
void drawGazePad(Workbench& bench) {
    const FaceScene& scene = bench.document.scene().actor().face;
    const auto held = [&](const char* key) {
        return static_cast<float>(scene.keys.contains(key)    ? scene.keys.at(key)(bench.playhead())
                                  : scene.units.contains(key) ? scene.units.at(key)
                                                              : 0);
    };
    const bool isKeyed = std::ranges::any_of(std::array{"61", "62", "63", "64"},
                                             [&](const char* key) { return scene.keys.contains(key); });
    rowLabel("Gaze", "Drag to turn the eyes: for the whole shot or, once they have keys, on this frame.", em(1.7F));
    const ImVec2 half(ImGui::CalcItemWidth() / 2, em(2.4F));
    const ImVec2 centre(ImGui::GetCursorScreenPos().x + half.x, ImGui::GetCursorScreenPos().y + half.y);
    const ImVec2 reach(half.x - em(0.6F), half.y - em(0.6F));
    const Vec2f was(held("61") - held("62"), held("64") - held("63"));
    Vec2f gaze = was;
    ImGui::InvisibleButton("gaze", {2 * half.x, 2 * half.y});
    int gesture = gestureOfItem();
    if (ImGui::IsItemActive())
        gaze = Vec2f((ImGui::GetMousePos().x - centre.x) / reach.x, (ImGui::GetMousePos().y - centre.y) / reach.y)
                   .cwiseMax(-1)
                   .cwiseMin(1);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), kField, ImGui::GetStyle().FrameRounding);
    list.AddLine({centre.x - reach.x, centre.y}, {centre.x + reach.x, centre.y}, kRaised);
    list.AddLine({centre.x, centre.y - reach.y}, {centre.x, centre.y + reach.y}, kRaised);
    list.AddCircleFilled({centre.x + gaze.x() * reach.x, centre.y + gaze.y() * reach.y}, em(0.35F),
                         gaze.isZero(0) ? kQuietText : kAccent);
    if (!was.isZero(0)) {
        ImGui::SameLine(0, 0);
        if (flatButton(icon::kReset, "Look straight ahead", kAccent))
            std::tie(gaze, gesture) = std::pair(Vec2f(0, 0), 0);
    }
    const std::array weights{std::pair{"62", -gaze.x()}, std::pair{"63", -gaze.y()}, std::pair{"64", gaze.y()},
                             std::pair{"61", gaze.x()}};
    const bool keys = toolButton(fmt::format("{} Key the gaze", icon::kKey), "Keys where the eyes look on this frame",
                                 false, columnWidth(2));
    if (keys || (isKeyed && gaze != was))
        for (const auto& [key, weight] : weights)
            keyFaceChannel(bench, key, std::round(100 * std::max(weight, 0.0F)) / 100.0,
                           keys || gesture == 0 ? ImGui::GetFrameCount() : gesture);
    if (keys || isKeyed || gaze == was) return;
    const auto turn = [&](FaceScene& face) {
        for (const auto& [key, weight] : weights) {
            face.units.erase(key);
            if (weight > 0) face.units[key] = std::round(100 * weight) / 100.0;
        }
    };
    editFace(bench, turn, gesture);
}

}  // namespace

void PerformPage::drawExpressions(Workbench& bench) {
    const NamedWeights held = bench.document.scene().actor().face.expressions;
    for (int e = 0; const Emotion& emotion : emotions()) {
        if (e++ % 3 != 0) ImGui::SameLine(0, 2);
        FaceClip clip = next_;
        clip.expression = emotion.name;
        const bool pressed = toolButton(displayName(emotion.name), "", held.contains(emotion.name), columnWidth(3));
        const ImVec2 low = ImGui::GetItemRectMin();
        const ImVec2 high = ImGui::GetItemRectMax();
        ImGui::GetWindowDrawList()->AddRectFilled({low.x + em(0.3F), high.y - 2}, {high.x - em(0.3F), high.y},
                                                  clipColour(clip));
        if (pressed && held.contains(emotion.name))
            editFace(bench, [&](FaceScene& face) { face.expressions.erase(emotion.name); });
        else if (pressed && holds_)
            editFace(bench, [&](FaceScene& face) { face.expressions = {{emotion.name, next_.intensity}}; });
        else if (pressed)
            callAtPlayhead(bench, clip);
    }
    ImGui::SameLine(0, 2);
    if (toolButton("Stop", "Eases to neutral now, and drops the clips that are waiting", false, columnWidth(3)))
        callAtPlayhead(bench, {.action = FaceClip::Action::StopExpression, .duration = next_.duration});
    ImGui::SameLine(0, em(0.6F));
    ImGui::Checkbox("Hold", &holds_);
    tooltip("The buttons hold an expression for the whole shot, and add no clip.");

    const double intensity = next_.intensity;
    const std::optional<int> gesture = drawTiming(next_);
    const auto setHeld = [&](FaceScene& face) {
        for (auto& [name, weight] : face.expressions) weight = next_.intensity;
    };
    if (gesture && next_.intensity != intensity) editFace(bench, setHeld, *gesture);
}

void PerformPage::drawSpeech(Workbench& bench) const {
    if (toolButton("Start speaking", "Made-up syllables, over the expression", false, columnWidth(2)))
        callAtPlayhead(bench, {.action = FaceClip::Action::StartSpeaking, .duration = next_.duration});
    ImGui::SameLine(0, 2);
    if (toolButton("Stop speaking", "Eases out of the speech", false, columnWidth(2)))
        callAtPlayhead(bench, {.action = FaceClip::Action::StopSpeaking, .duration = next_.duration});
    drawSceneParams(bench, {"face.speech_"});
}

void PerformPage::drawFileRow(Workbench& bench, bool isScript) {
    const auto member = isScript ? &FaceScene::script : &FaceScene::track;
    const FaceScene& scene = bench.document.scene().actor().face;
    const Path file = scene.*member;
    ImGui::PushID(isScript ? "script" : "track");
    if (isScript)
        rowLabel("Script", "The recording's words, as plain text. Without it they are recognised.", em(1.7F));
    else
        rowLabel("Track",
                 "A recording, lip sync from Rhubarb or Moho, a capture from Live Link Face or OpenFace, or curves.",
                 em(1.7F));
    if (toolButton((file.empty() ? "Open..." : file.filename().string()) + "###file", file.string(), false,
                   ImGui::CalcItemWidth())) {
        choosesScript_ = isScript;
        trackDialog_.open((scene.track.empty() ? std::filesystem::current_path()
                                               : std::filesystem::absolute(scene.track).parent_path()) /
                          "");
    }
    if (!file.empty()) ImGui::SameLine(0, 0);
    if (!file.empty() && flatButton(kRemoveIcon, "Remove it", kQuietText))
        editFace(bench, [&](FaceScene& face) { isScript ? face.script.clear() : setTrack(face, {}); });
    ImGui::PopID();
}

void PerformPage::drawTrack(Workbench& bench) {
    drawFileRow(bench, false);
    const Face& face = *bench.model().face;
    const FaceTrack* read = face.track();
    if (read == nullptr) return;
    if (read->sound) drawFileRow(bench, true);
    drawSceneParams(bench, {"face.track_delay", "face.track_start"});
    drawAutomatic(bench, "face.track_end", read->duration);
    if (read->frameRate > 0) drawAutomatic(bench, "face.track_fps", read->frameRate);
    if (!read->cues.empty()) return;
    drawSceneParams(bench, {"face.track_gain", "face.track_smoothing", "face.track_neutral", "face.track_head",
                            "face.track_mirror"});
    if (toolButton("Neutral here", "Calibrates the take on the playhead's frame, at which the face is at rest", false,
                   columnWidth(2)))
        bench.document.set("face.track_neutral",
                           fmt::format("{}", std::clamp(bench.model().timeOf(bench.playhead()) + face.trackOffset(),
                                                        0.0, kLongestTrack)),
                           0);
    ImGui::SameLine(0, 2);
    if (toolButton("Curves", "Shows the take's curves (K)", bench.showsCurves, columnWidth(2)))
        bench.showsCurves = !bench.showsCurves;
}

void PerformPage::draw(Workbench& bench, int& selectedClip) {
    if (section("Expression", true)) drawExpressions(bench);
    if (section("Speech", true)) {
        drawSpeech(bench);
        drawTrack(bench);
    }
    if (section("Eyes", false)) {
        if (toolButton("Blink", "Blinks once, at the playhead", false, columnWidth(2)))
            callAtPlayhead(bench, {.action = FaceClip::Action::Blink, .duration = kUsualBlink});
        drawSceneParams(bench, {"face.blinks", "face.seed"});
        drawGazePad(bench);
    }
    if (section("Queue", true)) {
        ImGui::PushID("queue");
        drawQueue(bench, selectedClip);
        ImGui::PopID();
        if (bench.model().motion->duration() == 0) drawAutomatic(bench, "face.length", bench.model().face->duration());
    }
    if (section("Flesh", false)) drawSceneParams(bench, {"face.jiggle", "face.contact"});
    if (const auto file = trackDialog_.draw(isKeyPressed(ImGuiKey_Enter)))
        editFace(bench, [&](FaceScene& face) { choosesScript_ ? void(face.script = *file) : setTrack(face, *file); });
}

}  // namespace sinew
