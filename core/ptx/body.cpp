// Inline assembly brings scopes of its own, so one name may stand for many registers or labels:
//
//     { .reg .pred p; LOOP: ... @p bra LOOP; }   { .reg .pred p; LOOP: ... @p bra LOOP; }
//
// Registers and variables are declared before their use and resolved on the spot. Labels may come
// after theirs, and are resolved when the function ends.
#include "core/ptx/body.h"

#include "core/ptx/declarations.h"

#include <charconv>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace warpglass::ptx {
namespace {

class BodyParser {
public:
    BodyParser(Lexer& lexer, Module& module, Function& function)
        : lexer_(lexer), module_(module), function_(function) {}

    void parse() {
        function_.body.begin = lexer_.position();
        lexer_.expect("{");
        open_scope();
        declare_variables_from(0);
        while (!open_.empty()) {
            parse_statement();
        }
        function_.body.end = lexer_.taken_end();
        resolve_labels();
    }

private:
    struct Binding {
        Operand::Kind kind = Operand::Kind::reg;
        Type type = Type::none;
        std::uint32_t index = no_index; // a register gets one when it is first used
    };
    // %r<59>
    struct Family {
        Type type = Type::none;
        std::uint64_t count = 0;
    };
    struct Scope {
        std::uint32_t number = 0;
        std::unordered_map<std::string_view, Binding> names;
        std::unordered_map<std::string_view, Family> families;
    };
    struct TargetList {
        std::uint32_t label = 0;
        std::uint32_t scope = 0;
        std::vector<std::string_view> names;
    };
    using Position = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;

    void open_scope() {
        if (open_.size() > deepest_nesting) {
            lexer_.fail("this block is nested too deeply");
        }
        parent_scopes_.push_back(open_.empty() ? no_index : open_.back().number);
        open_.push_back({.number = static_cast<std::uint32_t>(parent_scopes_.size() - 1)});
    }

    void parse_statement() {
        if (lexer_.at(Token::Kind::directive)) {
            parse_directive();
        } else if (lexer_.accept("{")) {
            open_scope();
        } else if (lexer_.accept("}")) {
            open_.pop_back();
        } else if (!lexer_.accept(";")) {
            parse_label_or_instruction();
        }
    }

    void parse_directive() {
        const std::uint32_t begin = lexer_.position();
        if (lexer_.accept(".loc")) {
            parse_location();
        } else if (lexer_.at(".reg")) {
            parse_registers();
        } else if (lexer_.accept(".pragma")) {
            lexer_.skip_statement();
        } else {
            const std::size_t first = function_.variables.size();
            const Linkage linkage = parse_linkage(lexer_);
            parse_variables(lexer_, linkage, begin, function_.variables);
            declare_variables_from(first);
        }
    }

    void declare_variables_from(std::size_t first) {
        for (std::size_t i = first; i < function_.variables.size(); ++i) {
            open_.back().names[function_.variables[i].name] = {
                .kind = Operand::Kind::variable, .index = static_cast<std::uint32_t>(i)};
        }
    }

    void parse_registers() {
        const Variable specifiers = parse_specifiers(lexer_);
        const Type type =
            specifiers.bytes == size_of(specifiers.type) ? specifiers.type : Type::opaque;
        do {
            const std::string_view name = lexer_.take_word("a register's name");
            if (lexer_.accept("<")) {
                open_.back().families[name] = {type, lexer_.take_unsigned()};
                lexer_.expect(">");
            } else {
                open_.back().names[name] = {.type = type};
            }
        } while (lexer_.accept(","));
        lexer_.expect(";");
    }

    Position parse_position() {
        const auto file = static_cast<std::uint32_t>(lexer_.take_unsigned());
        const auto line = static_cast<std::uint32_t>(lexer_.take_unsigned());
        return {file, line, static_cast<std::uint32_t>(lexer_.take_unsigned())};
    }

    std::uint32_t add_location(const Position& position, std::uint32_t inlined_at) {
        const auto [file, line, column] = position;
        module_.locations.push_back({file, line, column, inlined_at});
        return latest_at_[position] = static_cast<std::uint32_t>(module_.locations.size() - 1);
    }

    // `inlined_at` names the latest .loc of that position, which may itself have been inlined.
    void parse_location() {
        const Position position = parse_position();
        std::uint32_t inlined_at = no_index;
        while (lexer_.accept(",")) {
            if (lexer_.accept("inlined_at")) {
                const Position caller = parse_position();
                const auto known = latest_at_.find(caller);
                inlined_at =
                    known != latest_at_.end() ? known->second : add_location(caller, no_index);
            } else {
                lexer_.expect("function_name");
                lexer_.take();
                if (lexer_.accept("+")) {
                    lexer_.take_unsigned();
                }
            }
        }
        location_ = add_location(position, inlined_at);
    }

    void parse_label(std::string_view name) {
        const auto index = static_cast<std::uint32_t>(function_.labels.size());
        function_.labels.push_back(
            {name, static_cast<std::uint32_t>(function_.instructions.size())});
        labels_[{open_.back().number, name}] = index;
        if (lexer_.accept(".branchtargets")) {
            TargetList list{index, open_.back().number};
            do {
                list.names.push_back(lexer_.take_word("a label"));
            } while (lexer_.accept(","));
            lexer_.expect(";");
            target_lists_.push_back(std::move(list));
        } else if (lexer_.at(".callprototype") || lexer_.at(".calltargets")) {
            lexer_.skip_statement();
        }
    }

    void parse_guard(Instruction& instruction) {
        instruction.guard_negated = lexer_.accept("!");
        Operand guard{.name = lexer_.peek().text};
        resolve(guard);
        if (guard.kind != Operand::Kind::reg) {
            lexer_.fail_expecting("a predicate register");
        }
        lexer_.take();
        instruction.guard = guard.index;
    }

    void parse_label_or_instruction() {
        Instruction instruction{.location = location_};
        instruction.range.begin = lexer_.position();
        if (lexer_.accept("@")) {
            parse_guard(instruction);
        }
        const std::uint32_t mnemonic_begin = lexer_.position();
        const std::string_view word = lexer_.take_word("an instruction");
        if (instruction.guard == no_index && lexer_.accept(":")) {
            parse_label(word);
            return;
        }
        while (lexer_.at(Token::Kind::directive)) {
            lexer_.take();
        }
        instruction.mnemonic = lexer_.taken_since(mnemonic_begin);
        in_call_ = instruction.opcode() == "call";
        instruction.operands = parse_operands(";", 0);
        instruction.range.end = lexer_.taken_end();
        instruction.id = module_.end_id++;
        function_.instructions.push_back(std::move(instruction));
        instruction_scopes_.push_back(open_.back().number);
    }

    std::vector<Operand> parse_operands(std::string_view close, unsigned depth) {
        if (depth > deepest_nesting) {
            lexer_.fail("this operand is nested too deeply");
        }
        std::vector<Operand> operands;
        if (!lexer_.at(close)) {
            operands.reserve(3);
            do {
                operands.push_back(parse_operand_or_pair(depth));
            } while (lexer_.accept(","));
        }
        lexer_.expect(close);
        return operands;
    }

    Operand parse_operand_or_pair(unsigned depth) {
        Operand first = parse_operand(depth);
        if (!lexer_.accept("|")) {
            return first;
        }
        Operand pair{.kind = Operand::Kind::pair, .range = first.range};
        pair.parts.push_back(std::move(first));
        pair.parts.push_back(parse_operand(depth));
        pair.range.end = lexer_.taken_end();
        return pair;
    }

    Operand parse_operand(unsigned depth) {
        const std::uint32_t begin = lexer_.position();
        Operand operand;
        if (lexer_.at(Token::Kind::word) || lexer_.at("!")) {
            operand = parse_named();
        } else if (lexer_.accept("[")) {
            operand = {.kind = Operand::Kind::address, .parts = parse_operands("]", depth + 1)};
            move_offset_out(operand);
        } else if (lexer_.accept("{")) {
            operand = {.kind = Operand::Kind::vector, .parts = parse_operands("}", depth + 1)};
        } else if (in_call_ && lexer_.accept("(")) {
            operand = {.kind = Operand::Kind::list, .parts = parse_operands(")", depth + 1)};
        } else {
            operand = lexer_.take_constant();
        }
        operand.range = {begin, lexer_.taken_end()};
        return operand;
    }

    void move_offset_out(Operand& address) const {
        if (address.parts.empty()) {
            lexer_.fail("the address before this is empty");
        }
        Operand& base = address.parts.front();
        if (!base.name.empty()) {
            address.value = std::exchange(base.value, 0);
            base.range.begin = static_cast<std::uint32_t>(base.name.data() - module_.text().data());
            base.range.end = base.range.begin + static_cast<std::uint32_t>(base.name.size());
        }
    }

    Operand parse_named() {
        Operand operand{.negated = lexer_.accept("!")};
        operand.name = lexer_.take_word("a name");
        resolve(operand);
        if (lexer_.at("+") || lexer_.at("-")) {
            operand.value = lexer_.take_integer();
        }
        return operand;
    }

    static Binding* find_in(Scope& scope, std::string_view name) {
        if (const auto found = scope.names.find(name); found != scope.names.end()) {
            return &found->second;
        }
        // Any of the final digits may belong to the family's own name.
        for (std::size_t stem = name.find_last_not_of("0123456789") + 1; stem < name.size();
             ++stem) {
            const auto family = scope.families.find(name.substr(0, stem));
            std::uint64_t number = ~std::uint64_t{0};
            std::from_chars(name.data() + stem, name.data() + name.size(), number);
            if (family != scope.families.end() && number < family->second.count) {
                return &(scope.names[name] = {.type = family->second.type});
            }
        }
        return nullptr;
    }

    void resolve(Operand& operand) {
        operand.kind = operand.name == "_" ? Operand::Kind::sink : Operand::Kind::symbol;
        for (std::size_t level = open_.size(); level-- > 0;) {
            if (Binding* binding = find_in(open_[level], operand.name)) {
                if (binding->index == no_index) {
                    binding->index = static_cast<std::uint32_t>(function_.registers.size());
                    function_.registers.push_back({operand.name, binding->type});
                }
                operand.kind = binding->kind;
                operand.index = binding->index;
                return;
            }
        }
    }

    [[nodiscard]] std::uint32_t find_label(std::uint32_t scope, std::string_view name) const {
        for (; scope != no_index; scope = parent_scopes_[scope]) {
            if (const auto found = labels_.find({scope, name}); found != labels_.end()) {
                return found->second;
            }
        }
        lexer_.fail("the function before this has no label '" + std::string(name) + "'");
    }

    void resolve_labels() {
        for (std::size_t i = 0; i < function_.instructions.size(); ++i) {
            Instruction& instruction = function_.instructions[i];
            const std::string_view opcode = instruction.opcode();
            if ((opcode == "bra" || opcode == "brx") && !instruction.operands.empty()) {
                Operand& target = instruction.operands.back();
                target.kind = Operand::Kind::label;
                target.index = find_label(instruction_scopes_[i], target.name);
            }
        }
        for (const TargetList& list : target_lists_) {
            for (const std::string_view name : list.names) {
                function_.labels[list.label].targets.push_back(find_label(list.scope, name));
            }
        }
    }

    Lexer& lexer_;
    Module& module_;
    Function& function_;
    std::vector<Scope> open_;
    std::vector<std::uint32_t> parent_scopes_;      // by scope number
    std::vector<std::uint32_t> instruction_scopes_; // by instruction
    std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> labels_;
    std::vector<TargetList> target_lists_;
    std::map<Position, std::uint32_t> latest_at_;
    std::uint32_t location_ = no_index;
    bool in_call_ = false;
};

} // namespace

void parse_body(Lexer& lexer, Module& module, Function& function) {
    BodyParser(lexer, module, function).parse();
}

} // namespace warpglass::ptx
