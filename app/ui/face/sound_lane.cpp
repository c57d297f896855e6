#include "app/ui/face/sound_lane.hpp"

#include "app/ui/widgets.hpp"
#include "engine/animation/face/face.hpp"

namespace sinew {

void drawWaveform(const Model& model, const Ruler& ruler, float top, float bottom) {
    constexpr long kMostLooks = 200;  // at samples, for a column of pixels
    const FaceTrack* track = model.face->track();
    if (track == nullptr || !track->sound) return;
    const Sound& sound = *track->sound;
    const Range played = model.face->trackRange();
    const auto sampleAt = [&](float x) {
        const double time = (ruler.frameAt(x) - model.scene.startFrame) / model.scene.fps + model.face->trackOffset();
        return std::min(std::lround(std::clamp(time, played.low, played.high) * sound.rate), std::ssize(sound.samples));
    };
    std::vector<int> peaks;
    for (float x = ruler.left; x < ruler.xOf(ruler.frames.last + 0.5); ++x) {
        int& peak = peaks.emplace_back(0);
        const long end = sampleAt(x + 1);
        for (long at = sampleAt(x), stride = (end - at) / kMostLooks + 1; at < end; at += stride)
            peak = std::max(peak, std::abs(sound.samples[at]));
    }
    constexpr int kQuiet = 300;  // of 32767; hiss is not drawn at full height
    const float scale =
        (bottom - top) / 2 / static_cast<float>(std::max(peaks.empty() ? 0 : std::ranges::max(peaks), kQuiet));
    for (int column = 0; column < count(peaks); ++column) {
        const ImVec2 middle(std::floor(ruler.left) + static_cast<float>(column), (top + bottom) / 2);
        const float half = scale * static_cast<float>(peaks[column]);
        ImGui::GetWindowDrawList()->AddRectFilled({middle.x, middle.y - half}, {middle.x + 1, middle.y + half},
                                                  IM_COL32(84, 178, 176, 110));
    }
}

void drawSpokenWords(const Model& model, const Ruler& ruler, float top, float bottom) {
    constexpr float kSmall = 0.85F;
    if (model.face->track() == nullptr) return;
    const Range played = model.face->trackRange();
    const auto xAt = [&](double time) {
        const double frame = model.scene.startFrame +
                             (std::clamp(time, played.low, played.high) - model.face->trackOffset()) * model.scene.fps;
        return ruler.xOf(std::clamp(frame, ruler.frames.first - 0.5, ruler.frames.last + 0.5));
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const SpokenWord& word : model.face->track()->words) {
        const ImVec4 box(xAt(word.start), top, xAt(word.end) - 1, bottom);
        if (box.z <= box.x) continue;
        list.AddRectFilled({box.x, top}, {box.z, bottom}, IM_COL32(48, 102, 101, 255));
        if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect({box.x, top}, {box.z, bottom}))
            ImGui::SetTooltip("%s", word.text.c_str());
        if (bottom - top > em(0.6F) && box.z - box.x > em(1))
            list.AddText(nullptr, em(kSmall), {box.x + em(0.2F), (top + bottom - em(kSmall)) / 2}, kText,
                         word.text.c_str(), nullptr, 0, &box);
    }
}

}  // namespace sinew
