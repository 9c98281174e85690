// What the command line asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace warpglass::cli {

// What `run` and `open` share. An empty text means that the option was not given.
struct Choices {
    std::vector<std::string> targets;
    std::string engine;
    std::string device;
    std::string preset;
    std::vector<std::string> settings; // NAME=VALUE
    bool solution = false;
};

struct RunOptions {
    Choices choices;
    bool as_written = false;
    std::uint64_t seed = 0;
    std::optional<double> timeout;
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;
    std::vector<std::string> expectations; // NAME=FORMULA
    std::vector<std::string> arguments;    // the program's
    std::string json;
    std::string record;
};

struct OpenOptions {
    Choices choices;
    std::string screenshot;
};

struct LessonsOptions {
    std::string json;
};

struct DoctorOptions {};

// For --help and --version.
struct PrintText {
    std::string text;
};

struct Invocation {
    std::variant<OpenOptions, RunOptions, LessonsOptions, DoctorOptions, PrintText> command;
    bool verbose = false;
};

// Without the program's own name. Throws InputError.
[[nodiscard]] Invocation parse_arguments(std::vector<std::string> arguments);

} // namespace warpglass::cli
