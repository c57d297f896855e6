#include "app/ui/files/export_dialog.hpp"

#include <omp.h>

#include <bit>
#include <utility>

#include "app/ui/widgets.hpp"
#include "engine/core/text.hpp"
#include "engine/output/maps/micro_look.hpp"
#include "engine/output/maps/tile_files.hpp"

namespace sinew {
namespace {

/// One of `choices`, or empty for what `usual` says.
void overrideField(const char* id, const std::vector<std::string>& choices, std::string& word,
                   const char* usual = "As in the character's file") {
    std::vector<std::string> words{usual};
    std::ranges::copy(choices, std::back_inserter(words));
    const auto chosen = static_cast<int>(std::ranges::find(words, word) - words.begin()) % count(words);
    if (const auto choice = listField(id, words, chosen)) word = *choice == 0 ? "" : words[*choice];
}

/// Of one tile of one frame, before compression.
double mapBytes(const MapRequest& maps) {
    const double heightBytes = maps.depth == PixelFormat::ExrFloat ? 4 : 2;
    const auto bytes = [&](const Path& pattern, double inExr, double inPng) {
        return pattern.empty() ? 0 : isExr(pattern) ? inExr * (maps.isTiled ? 4.0 / 3 : 1) : inPng;
    };
    return (bytes(maps.tension, 16, 3) + bytes(maps.detail, heightBytes, 2) + bytes(maps.micro, heightBytes, 2) +
            bytes(maps.normal, 6, 6) + bytes(maps.roughness, 6, 6)) *
           maps.size * maps.size;
}

}  // namespace

void ExportDialog::open(const Workbench& bench) {
    opening_ = !isRunning();
    const FrameRange shot = bench.model().shot();
    if (shot.first != shot_.first || shot.last != shot_.last) frames_ = {shot.first, shot.last};
    shot_ = shot;
    if (bench.model().scene.actors.size() > 1 && cache_ == kUsualCache) cache_ = fmt::format("out/{}.abc", kActorMark);
    if (const std::vector<Mesh>& meshes = bench.model().surface->character.meshes;
        std::ranges::find(meshes, mesh_, &Mesh::name) == meshes.end())
        mesh_.clear();
    metresPerUv_ = bench.model().surface->metresPerUv;
    wantedTexel_ = 0.75 * readMicroCurves({}).widestSigma();
}

void ExportDialog::drawCacheFields() {
    rowLabel("Frames", "The first and the last. The simulation always starts from the shot's pre-roll.");
    ImGui::InputInt2("##frames", frames_.data());
    rowLabel("Handles", "More frames at each end.");
    ImGui::InputInt("##handles", &handles_, 0);
    rowLabel("Cache",
             "End the name in .abc, .usda, .glb, .pc2, .mdd or .####.obj. With <ACTOR> in it, every actor is written.");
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
    rowLabel("Sub-frames", "The cache's samples a frame, for motion blur.");
    ImGui::InputInt("##subframes", &subframes_, 0);
    rowLabel("Units", "Of the cache.");
    overrideField("##units", exportUnitNames(), units_);
    rowLabel("Up axis", "Of the cache.");
    overrideField("##up", {"y", "z"}, upAxis_);
    rowLabel("Face curves", "The face's shape weights by frame, which open again as a track.");
    textField("##face", "None; for example out/face.csv", faceCurves_);
}

void ExportDialog::drawMapFields(const Model& model) {
    rowLabel("Tension maps", "EXR or PNG. #### is the frame, and <UDIM> the tile.");
    textField("##tension", "None; for example out/tension.####.exr", tension_);
    rowLabel("Detail maps", "The relief and wrinkles that the mesh cannot carry, as heights.");
    textField("##detail", "None; for example out/detail.####.exr", detail_);
    rowLabel("Micro maps", "Micro-displacement as EXR or 16-bit PNG.");
    textField("##micro", "None; for example out/micro.####.exr", micro_);
    rowLabel("Normal maps", "The microstructure as tangent-space normals.");
    textField("##normal", "None", normal_);
    rowLabel("Roughness", "The microstructure as anisotropic roughness, for distant shots.");
    textField("##roughness", "None", roughness_);
    rowLabel("Map size", "Texels a side.");
    ImGui::InputInt("##size", &mapSize_, 0);
    rowLabel("Map region", "A window of UV space. Microstructure needs texels of about 20 microns.");
    textField("##region", "Whole tiles; or U0,V0,U1,V1", region_);
    if (tension_.empty() && detail_.empty() && micro_.empty() && normal_.empty() && roughness_.empty()) return;

    std::vector<std::string> meshes;
    for (const Mesh& mesh : model.surface->character.meshes) meshes.push_back(mesh.name);
    rowLabel("Map mesh", "The one that the maps show.");
    overrideField("##mesh", meshes, mesh_, "All");
    rowLabel("Map depth", "Of heights in an EXR.");
    overrideField("##depth", {"half", "float"}, depth_, "Automatic");
    rowLabel("Compression", "Automatic compresses all but small micro maps.");
    overrideField("##compression", {"none", "zip", "piz"}, compression_, "Automatic");
    rowLabel("Tiled", "EXRs in tiles, with mip levels, as a renderer reads them.");
    ImGui::Checkbox("##tiled", &isTiled_);
}

void ExportDialog::drawMapCost(const BakeRequest& request) {
    const MapRequest& maps = request.maps;
    if (maps.isEmpty()) return;
    const double width = metresPerUv_ * (maps.region ? maps.region->sizes().maxCoeff() : 1);
    const double bytes = mapBytes(maps) * (request.frames->size() + 2 * request.handles);
    rowLabel("On disk", "For each UV tile, before compression.");
    ImGui::TextUnformatted(
        fmt::format("About {:.0f} MB; a texel covers {:.0f} microns", std::ceil(bytes / 1e6), 1e6 * width / maps.size)
            .c_str());
    const auto needed =
        static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min(width / (1.5 * wantedTexel_), 1e6))));
    if ((maps.micro.empty() && maps.normal.empty()) || needed <= maps.size) return;
    rowLabel("", "");
    if (needed > kLargestMap)
        colouredText(kAccent, "No size shows the effect here. Give a region, or roughness maps.");
    else if (toolButton(fmt::format("Use {}, which keeps the effect", needed), ""))
        mapSize_ = needed;
}

BakeRequest ExportDialog::request() const {
    if (frames_[1] < frames_[0] || frames_[1] > kFarthestFrame)
        throw Error("Give the first frame and then the last, up to {}.", kFarthestFrame);
    if (handles_ < 0 || handles_ > kMostHandles) throw Error("Give 0 to {} handles.", kMostHandles);
    if (subframes_ < 1 || subframes_ > kMostSubframes) throw Error("Give 1 to {} sub-frames.", kMostSubframes);
    if (mapSize_ < 1 || mapSize_ > kLargestMap) throw Error("Give a map size from 1 to {}.", kLargestMap);
    BakeRequest request{
        {}, layers_, {tension_, micro_, mapSize_, parseRegion(region_)}, FrameRange{frames_[0], frames_[1]}};
    if (!cache_.empty()) request.caches.emplace_back(cache_);
    request.isOfAllActors = cache_.find(kActorMark) != std::string::npos;
    request.handles = handles_;
    request.subframes = subframes_;
    request.units = units_;
    request.upAxis = upAxis_;
    request.faceCurves = faceCurves_;
    request.maps.normal = normal_;
    request.maps.roughness = roughness_;
    request.maps.detail = detail_;
    request.maps.isTiled = isTiled_;
    if (!mesh_.empty()) request.maps.meshes = {mesh_};
    if (!depth_.empty()) request.maps.depth = depth_ == "half" ? PixelFormat::ExrHalf : PixelFormat::ExrFloat;
    if (!compression_.empty())
        request.maps.compression = compression_ == "none"  ? Compression::None
                                   : compression_ == "zip" ? Compression::Zip
                                                           : Compression::Piz;
    if (cache_.empty() && faceCurves_.empty() && request.maps.isEmpty()) throw Error("Give a cache or a map to write.");
    return request;
}

void ExportDialog::drawCommand(const Workbench& bench, const BakeRequest& request) const {
    const Path& scene = bench.document.path();
    std::string command =
        "sinew bake " + shellWord(scene.empty() ? "scene.json" : std::filesystem::proximate(scene).string());
    const auto add = [&](std::string_view option, const std::string& value) {
        if (!value.empty())
            command +=
                fmt::format(" {}{}{}", option, value.starts_with('-') && option != "-o" ? "=" : " ", shellWord(value));
    };
    if (const Scene& shot = bench.model().scene; shot.actors.size() > 1 && !request.isOfAllActors)
        add("--actor", shot.actor().label());
    add("--frames", fmt::format("{}-{}", frames_[0], frames_[1]));
    if (handles_ > 0) add("--handles", std::to_string(handles_));
    add("-o", cache_);
    std::vector<std::string> layers;
    for (const auto& [name, isOn] :
         {std::pair{"skin", layers_.skin}, {"muscles", layers_.muscles}, {"bones", layers_.bones}})
        if (isOn) layers.emplace_back(name);
    if (layers_ != Layers()) add("--layers", joined(layers, ","));
    if (subframes_ > 1) add("--subframes", std::to_string(subframes_));
    add("--units", units_);
    add("--up-axis", upAxis_);
    add("--face-curves", faceCurves_);
    add("--tension-maps", tension_);
    add("--micro-maps", micro_);
    add("--normal-maps", normal_);
    add("--roughness-maps", roughness_);
    add("--detail-maps", detail_);
    if (!request.maps.isEmpty()) {
        add("--map-size", std::to_string(mapSize_));
        add("--map-region", region_);
        add("--map-mesh", mesh_);
        add("--map-depth", depth_);
        add("--compression", compression_);
        if (isTiled_) command += " --tiled";
    }
    rowLabel("Command line", "The same export, for a script or a farm.");
    if (toolButton(fmt::format("{}  Copy", icon::kCopy), "")) ImGui::SetClipboardText(command.c_str());
    if (scene.empty() || !bench.document.isSaved()) {
        ImGui::SameLine();
        colouredText(kAccent, "Save the scene before you run it.");
    }
    hint(command);
}

void ExportDialog::start(Workbench& bench) {
    cancelled_ = false;
    progress_ = 0;
    bench.playing = false;
    job_ = std::async(std::launch::async, [this, request = request(), model = bench.document.model(),
                                           threads = omp_get_max_threads()] {
        omp_set_num_threads(threads);
        OutputSet outputs;
        protectInputs(*model, outputs);
        std::string warnings;
        const auto progress = [this](int done, int total) {
            progress_ = static_cast<float>(done) / static_cast<float>(total);
            return !cancelled_;
        };
        std::string fits;
        for (const MorphFit& fit :
             bake(model, request, outputs, progress, [&](const std::string& text) { warnings += " " + text; }).morphs)
            fits += fmt::format(" {} morph targets leave {:.2f} mm RMS, and {:.1f} mm at worst.", fit.targets,
                                1e3 * fit.rms, 1e3 * fit.worst);
        const std::vector<Path> files = outputs.commit();
        return Notice{
            warnings.empty() ? Notice::Kind::Done : Notice::Kind::Warning,
            fmt::format("Wrote {}{}.{}", std::filesystem::absolute(files[0]).string(),
                        files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "", fits + warnings)};
    });
}

void ExportDialog::draw(Workbench& bench, bool enterPressed) {
    if (isRunning() && job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
        bench.attempt([&] { bench.notice = job_.get(); });
    if (!beginDialog("Export", std::exchange(opening_, false))) return;
    drawCacheFields();
    ImGui::Dummy({0, em(0.4F)});
    drawMapFields(bench.model());
    ImGui::Dummy({0, em(0.4F)});
    bool isValid = true;
    try {
        drawMapCost(request());
        drawCommand(bench, request());
    } catch (const Error& error) {
        failureText(error.what());
        isValid = false;
    }
    ImGui::Dummy({0, em(0.4F)});
    ImGui::BeginDisabled(!isValid);
    if ((toolButton("Export", "", true, em(6)) || enterPressed) && isValid) {
        start(bench);
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndDisabled();
    endDialog();
}

void ExportDialog::drawButton(const Workbench& bench, float width) {
    if (!isRunning()) {
        if (toolButton(fmt::format("{}  Export", icon::kExport), "Write caches and maps (Ctrl+E)", true, width))
            open(bench);
    } else if (toolButton(fmt::format("{:.0f}%  Cancel###cancel", 100 * progress_),
                          "Stop the export. Finished maps are kept; no cache is written", false, width)) {
        cancelled_ = true;
    }
}

}  // namespace sinew
