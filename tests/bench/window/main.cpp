// What a frame of the grid or the values costs at 16 million threads, against one at 4096, in the
// real window. docs/views.md has the method. It exits with 1 if a target is missed.
#include "app/gui/grid/thread_panel.h"
#include "app/gui/outputs/values_panel.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/main_window.h"
#include "core/base/files.h"
#include "core/run/logging.h"

#include <QApplication>
#include <QImage>
#include <QTimer>

#include <sys/resource.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>

namespace warpglass::gui {
namespace {

constexpr double allowed_ratio = 2;
constexpr double allowed_megabytes = 1000;

// In milliseconds, at each zoom from the one with everything in view to the closest.
struct FrameCost {
    std::vector<double> by_zoom;

    [[nodiscard]] double whole() const { return by_zoom.front(); }
    [[nodiscard]] double dearest() const { return std::ranges::max(by_zoom); }

    void keep_least(const FrameCost& other) {
        by_zoom.resize(std::max(by_zoom.size(), other.by_zoom.size()), HUGE_VAL);
        for (std::size_t zoom = 0; zoom < other.by_zoom.size(); ++zoom) {
            by_zoom[zoom] = std::min(by_zoom[zoom], other.by_zoom[zoom]);
        }
    }
};

// One way of showing a run.
struct Look {
    std::string name;
    std::function<void(Shell&)> show;
    std::function<FrameCost(Shell&)> measure;
};

void wait_while(const std::function<bool()>& busy) {
    QEventLoop loop;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &loop, [&] {
        if (!busy()) {
            loop.quit();
        }
    });
    poll.start(10);
    loop.exec();
}

// Of the drawing thread alone, so that other work on the machine counts for little.
double thread_milliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// A frame takes under a millisecond, and a shared machine only ever adds to that.
double quickest_frame(Canvas& view) {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QImage screen(view.size(), QImage::Format_RGB32);
    std::array<double, 3> frames{};
    for (double& frame : frames) {
        const double start = thread_milliseconds();
        view.render(&screen);
        frame = thread_milliseconds() - start;
    }
    return std::ranges::min(frames);
}

// `zoom_in` says whether it got any closer.
FrameCost cost_at_each_zoom(Canvas& view, const std::function<bool()>& zoom_in) {
    FrameCost cost;
    do {
        cost.by_zoom.push_back(quickest_frame(view));
    } while (zoom_in());
    return cost;
}

FrameCost grid_cost(Shell& shell) {
    GridView& grid = *shell.threads().view();
    wait_while([&] { return grid.busy(); });
    grid.zoom_to_fit();
    const FrameCost cost = cost_at_each_zoom(grid, [&] {
        const double before = grid.zoom();
        grid.zoom_in();
        return grid.zoom() > before;
    });
    grid.zoom_to_fit();
    return cost;
}

FrameCost values_cost(Shell& shell) {
    ValuesView& view = *shell.values().view();
    wait_while([&] { return shell.values().busy(); });
    view.zoom_to_fit();
    const auto pitch = [&] { return view.box_of(1).left() - view.box_of(0).left(); };
    return cost_at_each_zoom(view, [&] {
        const double before = pitch();
        view.zoom_by(2);
        return pitch() > before * 1.001;
    });
}

std::vector<Look> all_looks() {
    std::vector<Look> looks;
    for (std::size_t by = color_by_names.size(); by-- > 0;) {
        const auto show = [by](Shell& shell) {
            shell.threads().view()->set_color_by(static_cast<ColorBy>(by));
        };
        looks.push_back({std::string("grid by ") + color_by_names[by], show, grid_cost});
    }
    const auto step = [](Shell& shell) {
        shell.inspection().set_moment(shell.inspection().timeline()->moment_of_record(0, 20));
    };
    looks.push_back({"grid while stepping", step, grid_cost});
    for (std::size_t mode = 0; mode < value_mode_names.size(); ++mode) {
        for (std::size_t aspect = 0; aspect < aspect_names.size(); ++aspect) {
            const auto show = [mode, aspect](Shell& shell) {
                shell.inspection().set_moment(std::nullopt);
                shell.values().controls().set_mode(static_cast<ValueMode>(mode));
                shell.values().controls().set_aspect(static_cast<picture::Aspect>(aspect));
            };
            looks.push_back({std::string(value_mode_names[mode]) + ", " + aspect_names[aspect],
                             show, values_cost});
        }
    }
    return looks;
}

// A window on a finished run.
class Subject {
public:
    Subject(int side, bool flat) {
        window_.resize(1920, 1080);
        window_.show();
        Shell& shell = window_.shell();
        Workbench& workbench = shell.workbench();
        workbench.open(Document::of_files({WARPGLASS_BENCH_FOLDER "/frames.cu"}));
        workbench.set_options({.engine = Engine::sim});
        workbench.set_parameter("flat", flat ? "1" : "0");
        workbench.set_parameter("side", std::to_string(side));
        workbench.set_expected({{"out", expect::Formula{"i % 1000"}}});
        workbench.run();
        wait_while([&] { return workbench.busy(); });
        const Launch* launch = shell.inspection().launch();
        if (launch == nullptr ||
            launch->shape.threads() != static_cast<std::uint64_t>(side) * side ||
            shell.values().view()->series().values.wrong.empty()) {
            throw std::runtime_error("the program did not run as it should");
        }
        // A second run, for detail, would change the recording under the measurements.
        QObject::disconnect(&shell.inspection(), &Inspection::detail_wanted, nullptr, nullptr);
    }

    [[nodiscard]] Shell& shell() { return window_.shell(); }

private:
    MainWindow window_{Workbench::Saving::off};
};

// Returns the largest ratio.
double compare_sizes(bool flat) {
    Subject small_run(64, flat);
    Subject large_run(4096, flat);
    std::printf("\n%-22s %25s %27s\n", flat ? "1D launch" : "2D launch", "all in view, ms",
                "dearest zoom, ms");
    std::printf("%-22s %9s %8s %6s %11s %8s %6s\n", "", "4096", "16M", "ratio", "4096", "16M",
                "ratio");
    double largest = 0;
    for (const Look& look : all_looks()) {
        look.show(small_run.shell());
        look.show(large_run.shell());
        FrameCost small;
        FrameCost large;
        // They take turns, so that a slow spell of the machine falls on both.
        for (int round = 0; round < 10; ++round) {
            small.keep_least(look.measure(small_run.shell()));
            large.keep_least(look.measure(large_run.shell()));
        }
        std::printf("%-22s %9.2f %8.2f %6.2f %11.2f %8.2f %6.2f\n", look.name.c_str(),
                    small.whole(), large.whole(), large.whole() / small.whole(), small.dearest(),
                    large.dearest(), large.dearest() / small.dearest());
        largest =
            std::max({largest, large.whole() / small.whole(), large.dearest() / small.dearest()});
    }
    return largest;
}

} // namespace
} // namespace warpglass::gui

int main(int count, char** arguments) {
    using namespace warpglass;
    const TemporaryFolder home;
    qputenv("XDG_DATA_HOME", home.path().c_str());
    qputenv("XDG_CONFIG_HOME", home.path().c_str());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("XDG_STATE_HOME", home.path().c_str());
    qputenv("QT_LOGGING_RULES", "default.warning=false"); // offscreen warns at each layout
    run::start_logging(false);
    const QApplication application(count, arguments);
    std::setlocale(LC_NUMERIC, "C");
    gui::apply_theme("light");
    double ratio = 0;
    for (const bool flat : {false, true}) {
        ratio = std::max(ratio, gui::compare_sizes(flat));
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const double megabytes = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
    std::printf("\nlargest ratio %.2f (target: at most %.0f)\n", ratio, gui::allowed_ratio);
    std::printf("peak memory of the window %.0f MB (target: under %.0f)\n", megabytes,
                gui::allowed_megabytes);
    return ratio <= gui::allowed_ratio && megabytes < gui::allowed_megabytes ? 0 : 1;
}
