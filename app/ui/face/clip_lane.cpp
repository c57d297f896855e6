#include "app/ui/face/clip_lane.hpp"

#include "app/ui/face/sound_lane.hpp"
#include "app/ui/mouse.hpp"

namespace sinew {
namespace {

bool isSpeech(const FaceClip& clip) {
    return clip.action == FaceClip::Action::StartSpeaking || clip.action == FaceClip::Action::StopSpeaking;
}

/// A bar as strong as the face is: it fades in or out over the ease. A line before it is the time that it waits.
void drawClipBar(const FaceClip& clip, const std::array<float, 4>& xs, float top, float bottom, bool isSelected) {
    const auto [called, start, eased, end] = xs;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 full = clipColour(clip);
    const bool stops = clip.action == FaceClip::Action::StopExpression || clip.action == FaceClip::Action::StopSpeaking;
    const ImU32 from = stops ? full : faded(full, 0.35F);
    const ImU32 to = stops ? faded(full, 0.15F) : full;
    if (start > called) list.AddLine({called, top}, {start, top}, full);
    list.AddRectFilledMultiColor({start, top}, {std::min(eased, end), bottom}, from, to, to, from);
    if (end > eased) list.AddRectFilled({eased, top}, {end - 1, bottom}, full);
    if (isSelected) list.AddRect({start, top}, {end, bottom}, kText);
    const std::string name = clipName(clip);
    const ImVec2 size = ImGui::CalcTextSize(name.c_str());
    if (constexpr float kSmall = 0.85F;
        !stops && bottom - top > 0.9F * kSmall * size.y && end - start > kSmall * size.x + em(0.6F))
        list.AddText(nullptr, em(kSmall), {end - kSmall * size.x - em(0.4F), (top + bottom - em(kSmall)) / 2}, kField,
                     name.c_str());
}

}  // namespace

void ClipLane::draw(Workbench& bench, const Ruler& ruler, float top, float bottom, int& selected) {
    const Model& model = bench.model();
    const std::vector<FaceClip>& clips = model.scene.actor().face.clips;
    const FaceTrack* track = model.face->track();
    if (clips.empty() && track == nullptr) return;
    const float right = ruler.xOf(ruler.frames.last + 0.5);
    const auto xAt = [&](double time) {
        return ruler.xOf(std::clamp<double>(model.scene.startFrame + time * model.scene.fps, ruler.frames.first - 0.5,
                                            ruler.frames.last + 0.5));
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({ruler.left, top}, {right, bottom}, kField);
    // Speech and the track take a strip under the expressions, when there are any.
    const bool isShared =
        !std::ranges::all_of(clips, isSpeech) && (track != nullptr || std::ranges::any_of(clips, isSpeech));
    const bool hasWords = track != nullptr && !track->words.empty();
    const float strip = bottom - em(hasWords ? 0.85F : 0.38F);
    if (track != nullptr) {
        const ImVec2 low(xAt(model.settings.trackDelay), isShared ? strip : top);
        list.AddRectFilled(low, {xAt(model.face->trackRange().high - model.face->trackOffset()), bottom},
                           hasWords ? kPanel : kFill);
        drawSpokenWords(model, ruler, low.y, bottom);
        if (clips.empty() && !hasWords)
            list.AddText(nullptr, em(0.85F), {low.x + em(0.4F), (top + bottom - em(0.85F)) / 2}, kText,
                         model.scene.actor().face.track.filename().c_str());
    }

    int hovered = -1;
    for (int c = 0; c < count(clips); ++c) {
        const Performance::Span& span = model.face->spanOf(c);
        const float start = xAt(span.dropped ? span.called : span.start);
        const float end = std::min(std::max(span.dropped ? 0 : xAt(span.end), start + em(0.3F)), right);
        const float high = isShared && isSpeech(clips[c]) ? strip : top;
        const float low = isShared && !isSpeech(clips[c]) ? strip - 1 : bottom;
        drawClipBar(clips[c], {xAt(span.called), start, xAt(span.eased), end}, high, low, c == selected);
        if (ImGui::IsMouseHoveringRect({start, high}, {end, low})) hovered = c;
    }

    // Not an item, which would make the timeline scroll.
    const bool isOver = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect({ruler.left, top}, {right, bottom});
    if (isOver && hovered >= 0 && !grab_)
        ImGui::SetTooltip("%s at frame %g. Drag to move it.", clipName(clips[hovered]).c_str(), clips[hovered].frame);
    if (isOver && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        selected = hovered;
        if (hovered >= 0) grab_ = {clips[hovered].frame, ruler.frameWidth, ImGui::GetFrameCount()};
    }
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || selected < 0 ||
        selected >= count(bench.document.scene().actor().face.clips))
        grab_.reset();
    if (!grab_ || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, kDragThreshold)) return;
    const double dragged = std::round(grab_->frame + ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, kDragThreshold).x /
                                                         grab_->frameWidth);
    const double frame = std::clamp<double>(dragged, ruler.frames.first, kFarthestFrame);
    editFace(
        bench, [&](FaceScene& face) { face.clips[selected].frame = frame; }, grab_->gesture);
}

}  // namespace sinew
