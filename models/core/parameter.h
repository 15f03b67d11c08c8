#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rastersim {

class parameter_base;
class parameter_group;

/// The parameters that cannot affect a configured machine, each with the settings that would enable it.
class inactive_parameters {
public:
    /// Unless `is_met`, the parameters are inactive until `condition`, such as "planes.addresses=tiled",
    /// holds.
    void require(bool is_met, const std::string& condition,
                 const std::vector<const parameter_base*>& parameters);
    void require(bool is_met, const std::string& condition, const parameter_group& group);

    /// Nothing for a parameter that is active.
    std::optional<std::string> find_condition(const parameter_base& parameter) const;

private:
    std::map<const parameter_base*, std::string> conditions_;
};

/// The parameters of one block. Derive from it and declare each parameter as a member.
class parameter_group {
public:
    explicit parameter_group(std::string name) : name_(std::move(name)) {}
    parameter_group(const parameter_group&) = delete;
    parameter_group& operator=(const parameter_group&) = delete;
    virtual ~parameter_group() = default;

    /// Adds the parameters that other values of this group make inactive.
    virtual void find_inactive(inactive_parameters&) const {}

    /// Called after a parameter has been set. One such as a part name may then load others.
    virtual void on_set(const parameter_base&) {}
    /// Among the settings of one file or command line, those of a higher precedence are applied first.
    virtual int get_precedence(const parameter_base&) const { return 0; }

    const std::string& name() const { return name_; }
    const std::vector<parameter_base*>& parameters() const { return parameters_; }

private:
    friend class parameter_base;
    std::string name_;
    std::vector<parameter_base*> parameters_;
};

class parameter_base {
public:
    parameter_base(parameter_group* group, const char* name, const char* help);
    parameter_base(const parameter_base&) = delete;
    parameter_base& operator=(const parameter_base&) = delete;
    virtual ~parameter_base() = default;

    /// "group.name"
    const std::string& key() const { return key_; }
    const char* help() const { return help_; }
    int get_precedence() const { return group_.get_precedence(*this); }

    /// Throws input_error, naming the key and what it allows.
    void set(std::string_view text);
    /// Throws input_error unless `is_met`. `rule` completes "KEY must be".
    void require(bool is_met, std::string_view rule) const;
    /// The value as `set` takes it back.
    virtual std::string text() const = 0;
    virtual std::string allowed() const = 0;
    /// Whether TOML and JSON quote the value.
    virtual bool is_name() const { return false; }

private:
    /// `text` is trimmed.
    virtual bool parse(const std::string& text) = 0;

    parameter_group& group_;
    std::string key_;
    const char* help_;
};

struct value_range {
    double minimum = 0;
    double maximum = 1;
    bool powers_of_two = false;
};
constexpr value_range between(double minimum, double maximum) {
    return {minimum, maximum, false};
}
constexpr value_range power_of_two(double minimum, double maximum) {
    return {minimum, maximum, true};
}

/// T is int, double or bool. A bool takes no range.
template <class T>
class parameter : public parameter_base {
public:
    parameter(parameter_group* group, const char* name, T value, value_range range, const char* help)
        : parameter_base(group, name, help), value_(value), range_(range) {}
    parameter(parameter_group* group, const char* name, bool value, const char* help)
        : parameter(group, name, static_cast<T>(value), {}, help) {}

    operator T() const { return value_; }
    T get() const { return value_; }
    std::string text() const override;
    std::string allowed() const override;

private:
    bool parse(const std::string& text) override;

    T value_;
    value_range range_;
};
extern template class parameter<int>;
extern template class parameter<double>;
extern template class parameter<bool>;

/// The path of an input file, or "none".
class path_parameter : public parameter_base {
public:
    using parameter_base::parameter_base;

    bool has_value() const { return path_ != "none"; }
    std::string text() const override { return path_; }
    std::string allowed() const override { return "a file's path, or none"; }
    bool is_name() const override { return true; }

private:
    bool parse(const std::string& text) override;

    std::string path_ = "none";
};

class choice_base : public parameter_base {
public:
    choice_base(parameter_group* group, const char* name, int index, const char* names, const char* help);
    std::string text() const override { return names_[index_]; }
    std::string allowed() const override;
    bool is_name() const override { return true; }

protected:
    int index() const { return index_; }

private:
    bool parse(const std::string& text) override;

    int index_;
    std::vector<std::string> names_;
};

/// One of an enumeration's values. `names` lists them in order, separated by spaces.
template <class Enum>
class choice : public choice_base {
public:
    choice(parameter_group* group, const char* name, Enum value, const char* names, const char* help)
        : choice_base(group, name, static_cast<int>(value), names, help) {}
    operator Enum() const { return get(); }
    Enum get() const { return static_cast<Enum>(index()); }
};

}  // namespace rastersim
