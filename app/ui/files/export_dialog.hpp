#pragma once

#include <atomic>

#include "app/ui/workbench.hpp"
#include "engine/output/bake/bake.hpp"

namespace sinew {

/// Asks what to export, and bakes it on another thread exactly as `sinew bake` would.
class ExportDialog {
public:
    ExportDialog() = default;
    ExportDialog(const ExportDialog&) = delete;
    ExportDialog& operator=(const ExportDialog&) = delete;
    ~ExportDialog() { cancelled_ = true; }

    void open(const Workbench& bench);
    void draw(Workbench& bench, bool enterPressed);
    /// In the toolbar: the button, or the progress of a running export.
    void drawButton(const Workbench& bench, float width);
    [[nodiscard]] bool isRunning() const { return job_.valid(); }

private:
    void drawCacheFields();
    void drawMapFields(const Model& model);
    void drawMapCost(const BakeRequest& request);
    /// Throws if the fields ask for something impossible.
    [[nodiscard]] BakeRequest request() const;
    void drawCommand(const Workbench& bench, const BakeRequest& request) const;
    void start(Workbench& bench);

    static constexpr const char* kUsualCache = "out/shot.abc";

    bool opening_ = false;
    std::string cache_ = kUsualCache;
    std::string faceCurves_;
    std::string tension_;
    std::string micro_;
    std::string normal_;
    std::string roughness_;
    std::string detail_;
    std::string region_;
    Layers layers_;
    int mapSize_ = MapRequest().size;
    std::string depth_;        ///< empty for automatic
    std::string compression_;  ///< likewise
    std::string mesh_;
    bool isTiled_ = false;
    double metresPerUv_ = 0;  ///< of the skin, when the dialog was opened
    double wantedTexel_ = 0;  ///< [m], for the microstructure
    FrameRange shot_{0, 0};
    std::array<int, 2> frames_{};
    int handles_ = 0;
    int subframes_ = 1;
    std::string units_;   ///< empty for the character file's
    std::string upAxis_;  ///< likewise

    std::atomic<bool> cancelled_ = false;
    std::atomic<float> progress_ = 0;
    std::future<Notice> job_;  ///< last, so that it ends before what it reads
};

}  // namespace sinew
