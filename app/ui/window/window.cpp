#include "app/ui/window/window.hpp"

#include <omp.h>

#include "app/ui/window/screen.hpp"
// GLFW comes after libepoxy, which stands in for the OpenGL header.
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <utility>
#include "app/ui/window/sound_player.hpp"
#include "engine/core/alongside.hpp"
#include "engine/runtime/wrinkles.hpp"
#include "solvers/detail/pore_map.hpp"

namespace sinew {
namespace {

struct Glfw {
    Glfw() {
        if (glfwInit() == GLFW_FALSE)
            throw Error("there is no display to open the window on. `sinew bake` and `sinew render` need none.");
    }
    Glfw(const Glfw&) = delete;
    Glfw& operator=(const Glfw&) = delete;
    ~Glfw() { glfwTerminate(); }
};

/// From 1.87, ImGui takes about a key a frame, and leaves the others for later frames.
bool hasQueuedInput() {
#if IMGUI_VERSION_NUM < 18700
    return false;
#else
    return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#endif
}

/// The window with its OpenGL and ImGui contexts. It queues keys itself: ImGui misses those between two slow frames.
class Window {
public:
    Window() {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
        handle = glfwCreateWindow(1440, 860, "Sinew", nullptr, nullptr);
        if (handle == nullptr)
            throw Error("the window needs OpenGL 4.3, which this display lacks. `sinew bake` needs none.");
        glfwMakeContextCurrent(handle);
        glfwSwapInterval(1);
        float scale = 1;
        glfwGetWindowContentScale(handle, &scale, nullptr);
        // Where a window's units are not pixels, as on Wayland, that much of the scale is applied already.
        std::array<int, 2> widths{};
        glfwGetWindowSize(handle, widths.data(), nullptr);
        glfwGetFramebufferSize(handle, &widths[1], nullptr);
        if (widths[1] > 0)
            scale = std::max(scale * static_cast<float>(widths[0]) / static_cast<float>(widths[1]), 1.0F);
        std::array<int, 2> room{};
        glfwGetMonitorWorkarea(glfwGetPrimaryMonitor(), nullptr, nullptr, room.data(), &room[1]);
        const auto fitted = [&](float length, int axis) {
            return std::min(static_cast<int>(length * scale), room[axis]);
        };
        glfwSetWindowSizeLimits(handle, fitted(1080, 0), fitted(600, 1), GLFW_DONT_CARE, GLFW_DONT_CARE);
        glfwSetWindowSize(handle, fitted(1440, 0), fitted(860, 1));
        glfwSetWindowUserPointer(handle, this);
        glfwSetKeyCallback(handle, [](GLFWwindow* window, int key, int /*code*/, int action, int modifiers) {
            if (action != GLFW_RELEASE) of(window).keys.push_back({key, modifiers});
        });
        glfwSetMouseButtonCallback(handle, [](GLFWwindow* window, int /*button*/, int /*action*/, int /*modifiers*/) {
            of(window).buttonPlaces_.push_back(of(window).cursor_);
        });
        glfwSetCursorPosCallback(handle, [](GLFWwindow* window, double x, double y) {
            of(window).cursor_ = {static_cast<float>(x), static_cast<float>(y)};
        });
        glfwSetDropCallback(handle, [](GLFWwindow* window, int fileCount, const char** files) {
            of(window).dropped.assign(files, files + fileCount);
        });
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        applyTheme(scale_ = scale);
        ImGui_ImplGlfw_InitForOpenGL(handle, true);
        ImGui_ImplOpenGL3_Init();
    }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window() {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplGlfw_Shutdown();
        ImGui::DestroyContext();
    }

    void show(const std::function<void()>& draw) {
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        sharpenFonts();
        holdKeys(true);
        holdCursor();
        ImGui::NewFrame();
        // Enter must not overtake the text that it confirms, and the keys after it are for what it leads to.
        auto due = std::ranges::find_if(
            keys, [](const KeyPress& press) { return press.key == GLFW_KEY_ENTER || press.key == GLFW_KEY_KP_ENTER; });
        if (due != keys.end() && !hasQueuedInput()) ++due;
        std::vector<KeyPress> later(due, keys.end());
        keys.erase(due, keys.end());
        draw();
        holdKeys(false);
        keys = std::move(later);
        ImGui::Render();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        const ImVec4 ground = ImGui::ColorConvertU32ToFloat4(kPanel);
        glClearColor(ground.x, ground.y, ground.z, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        glfwSwapBuffers(handle);
    }

    GLFWwindow* handle;
    std::vector<KeyPress> keys;
    std::vector<Path> dropped;

private:
    /// Before 1.92, ImGui draws its letters once, at a pixel to each of the window's units. Wayland may give it more.
    void sharpenFonts() const {
#if IMGUI_VERSION_NUM < 19200
        ImGuiIO& io = ImGui::GetIO();
        const float density = std::max(std::round(io.DisplayFramebufferScale.x), 1.0F);
        if (std::exchange(io.FontGlobalScale, 1 / density) == 1 / density) return;
        loadFonts(scale_ * density);
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
    }
    /// Before 1.87, ImGui's fields miss a key that goes down and up between two frames.
    void holdKeys([[maybe_unused]] bool holds) const {
#if IMGUI_VERSION_NUM < 18700
        for (const KeyPress& press : keys)
            if (press.key >= 0)
                ImGui::GetIO().KeysDown[press.key] = holds || glfwGetKey(handle, press.key) == GLFW_PRESS;
#endif
    }
    /// Likewise they would take a click at the place that the cursor has moved on to. It has a frame at its own.
    void holdCursor() {
#if IMGUI_VERSION_NUM < 18700
        if (!buttonPlaces_.empty()) ImGui::GetIO().MousePos = buttonPlaces_.front();
#endif
        if (buttonPlaces_.size() > 1)
            buttonPlaces_ = {buttonPlaces_[1]};
        else
            buttonPlaces_.clear();
    }

    float scale_ = 1;
    ImVec2 cursor_;
    std::vector<ImVec2> buttonPlaces_;  ///< where a button went down or up since the last frame

    static Window& of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }
};

void drawSplash(const Scene& scene) {
    const ImVec2 middle = ImGui::GetMainViewport()->GetCenter();
    const std::string text = "Rigging " + scene.actor().rig.character.filename().string();
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const float left = middle.x - em(9) + em(13) * static_cast<float>(0.5 - 0.5 * std::cos(3 * ImGui::GetTime()));
    list.AddText({middle.x - ImGui::CalcTextSize(text.c_str()).x / 2, middle.y - em(2)}, kText, text.c_str());
    list.AddRectFilled({middle.x - em(9), middle.y}, {middle.x + em(9), middle.y + em(0.3F)}, kRaised);
    list.AddRectFilled({left, middle.y}, {left + em(5), middle.y + em(0.3F)}, kAccent);
}

std::string titleOf(const Document& document) {
    const Path& file = document.path().empty() ? document.model()->scene.actor().rig.character : document.path();
    return fmt::format("{}{} - Sinew", file.filename().string(), document.isSaved() ? "" : " *");
}

}  // namespace

void runWindow(const Scene& scene, const Path& scenePath) {
    constexpr int kSettlingFrames = 2;       // ImGui takes these to lay out what an event changed
    constexpr double kLongestUnshown = 0.2;  // [s]
    const Glfw glfw;
    auto loading = std::async(std::launch::async, [&, threads = omp_get_max_threads()] {
        omp_set_num_threads(threads);
        return std::make_unique<Workbench>(scene, scenePath);
    });
    // Much of rigging runs on one thread, and the first picture would wait for this.
    const auto pores = std::async(std::launch::async, [&] {
        omp_set_num_threads(1);
        if (scene.actor().look.height.empty()) (void)poreMap();
    });
    Window window;
    do {
        glfwPollEvents();
        window.show([&] { drawSplash(scene); });
    } while (loading.wait_for(std::chrono::milliseconds(150)) != std::future_status::ready);
    const std::unique_ptr<Workbench> loaded = loading.get();
    Workbench& bench = *loaded;
    // The first picture needs the wrinkles' lines too, but only once it has its textures and its shaders.
    const auto lines = alongside([first = std::weak_ptr(bench.document.model())] {
        if (const auto model = first.lock()) layOutWrinkles(*model);
    });
    bench.gpu = gpuName();
    Screen screen(bench);
    SoundPlayer sound;
    std::string title;
    ShownFrame shown;
    double shownAt = 0;
    for (int settling = kSettlingFrames; !screen.files.hasQuit(); --settling) {
        const double started = glfwGetTime();
        const double wait = std::min(bench.idleTime(started), screen.files.exporter.isRunning() ? 0.2 : 1.0);
        if (hasQueuedInput()) settling = kSettlingFrames + 1;
        if (settling > 0 && !bench.playing)
            glfwPollEvents();
        else
            glfwWaitEventsTimeout(wait);
        if (settling <= 0 && glfwGetTime() - started < wait) settling = kSettlingFrames + 1;
        if (glfwWindowShouldClose(window.handle) == GLFW_TRUE) screen.files.askToQuit();
        glfwSetWindowShouldClose(window.handle, GLFW_FALSE);
        for (const Path& file : std::exchange(window.dropped, {})) screen.files.drop(file);
        bench.update(glfwGetTime());
        sound.follow(bench);
        // With no GPU, drawing the same window again takes a core from the simulation that it waits for.
        const bool isTouched = settling > 0 || !window.keys.empty() || ImGui::IsAnyMouseDown();
        if (!isTouched && bench.picture() == shown && glfwGetTime() - shownAt < kLongestUnshown) continue;
        window.show([&] { screen.draw(window.keys); });
        shown = bench.picture();
        shownAt = glfwGetTime();
        if (title != titleOf(bench.document))
            glfwSetWindowTitle(window.handle, (title = titleOf(bench.document)).c_str());
    }
}

}  // namespace sinew
