#include "app/ui/export_dialog.hpp"

#include <omp.h>

#include "app/cli/arguments.hpp"
#include "app/ui/widgets.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {

void ExportDialog::open(const Workbench& bench) {
    opening_ = !isRunning();
    const FrameRange shot = bench.model().shot();
    if (shot.first != shot_.first || shot.last != shot_.last) frames_ = {shot.first, shot.last};
    shot_ = shot;
}

void ExportDialog::drawFields() {
    rowLabel("Frames", "The first and the last. The simulation always starts from the shot's pre-roll.");
    ImGui::InputInt2("##frames", frames_.data());
    rowLabel("Cache", "End the name in .abc, .pc2, .mdd or .####.obj.");
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    textField("##cache", "None", cache_);
    if (std::error_code error; std::filesystem::exists(cache_, error)) {
        rowLabel("", "");
        colouredText(kAccent, fmt::format("{}  This file will be replaced.", icon::kWarning));
    }
    rowLabel("Layers", "What the cache holds.");
    ImGui::Checkbox("Skin", &layers_.skin);
    ImGui::SameLine(0, em(1));
    ImGui::Checkbox("Muscles", &layers_.muscles);
    ImGui::SameLine(0, em(1));
    ImGui::Checkbox("Bones", &layers_.bones);
    ImGui::Dummy({0, em(0.4F)});
    rowLabel("Tension maps", "EXR or PNG. #### is the frame, and <UDIM> the tile.");
    textField("##tension", "None; for example out/tension.####.exr", tension_);
    rowLabel("Micro maps", "Micro-displacement as EXR or 16-bit PNG.");
    textField("##micro", "None; for example out/micro.####.exr", micro_);
    rowLabel("Map size", "Texels a side.");
    ImGui::InputInt("##size", &mapSize_, 0);
    rowLabel("Map region", "A window of UV space. Microstructure needs texels of about 20 microns.");
    textField("##region", "Whole tiles; or U0,V0,U1,V1", region_);
}

void ExportDialog::start(Workbench& bench) {
    if (cache_.empty() && tension_.empty() && micro_.empty()) throw Error("Give a cache or a map to write.");
    if (frames_[1] < frames_[0] || frames_[1] > kFarthestFrame)
        throw Error("Give the first frame and then the last, up to {}.", kFarthestFrame);
    if (mapSize_ < 1 || mapSize_ > kLargestMap) throw Error("Give a map size from 1 to {}.", kLargestMap);
    BakeRequest request{
        {}, layers_, {tension_, micro_, mapSize_, parseRegion(region_)}, FrameRange{frames_[0], frames_[1]}};
    if (!cache_.empty()) request.caches.emplace_back(cache_);
    cancelled_ = false;
    progress_ = 0;
    bench.playing = false;
    job_ = std::async(
        std::launch::async, [this, request, model = bench.document.model(), threads = omp_get_max_threads()] {
            omp_set_num_threads(threads);
            OutputSet outputs;
            protectInputs(model->scene, outputs);
            std::string warnings;
            const auto progress = [this](int done, int total) {
                progress_ = static_cast<float>(done) / static_cast<float>(total);
                return !cancelled_;
            };
            bake(model, request, outputs, progress, [&](const std::string& text) { warnings += " " + text; });
            const std::vector<Path> files = outputs.commit();
            return Notice{warnings.empty() ? Notice::Kind::Done : Notice::Kind::Warning,
                          fmt::format("Wrote {}{}.{}", std::filesystem::absolute(files[0]).string(),
                                      files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "", warnings)};
        });
}

void ExportDialog::draw(Workbench& bench, bool enterPressed) {
    if (isRunning() && job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
        bench.attempt([&] { bench.notice = job_.get(); });
    if (!beginDialog("Export", std::exchange(opening_, false))) return;
    drawFields();
    ImGui::Dummy({0, em(0.4F)});
    if ((toolButton("Export", "", true, em(6)) || enterPressed) && bench.attempt([&] { start(bench); }))
        ImGui::CloseCurrentPopup();
    endDialog();
}

void ExportDialog::drawButton(const Workbench& bench, float width) {
    if (!isRunning()) {
        if (toolButton(fmt::format("{}  Export", icon::kExport), "Write caches and maps (Ctrl+E)", true, width))
            open(bench);
    } else if (toolButton(fmt::format("{:.0f}%  Cancel###cancel", 100 * progress_),
                          "Stop the export; nothing is written", false, width)) {
        cancelled_ = true;
    }
}

}  // namespace sinew
