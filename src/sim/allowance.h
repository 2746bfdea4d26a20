#pragma once

#include "vm/ticks.h"

namespace mohs
{

/// A budget of so many requests a minute. It starts full, refills evenly, and saves up one minute's worth at most.
class Allowance
{
public:
    /// Brings it up to date and returns what is left. A rise in the rate, as when a player joins, is granted at once.
    double refill(Ticks now, double perMinute)
    {
        double earned = (static_cast<double>(now - updatedAt) / kMinute * rate) + std::max(perMinute - rate, 0.0);
        left = std::max(left, std::min(left + earned, std::max(perMinute, 1.0)));
        updatedAt = now;
        rate = perMinute;
        return left + kRounding;
    }

    bool take(Ticks now, double perMinute, double cost = 1)
    {
        bool isEnough = refill(now, perMinute) >= cost;
        left -= isEnough ? cost : 0;
        return isEnough;
    }

    /// For a cost that is known only afterwards. It may leave a debt.
    void spend(double cost) { left -= cost; }

    void reset(Ticks now, double perMinute, double amount)
    {
        refill(now, perMinute);
        left = amount;
    }

private:
    static constexpr double kRounding = 1e-6;

    double left = 0;
    double rate = 0;
    Ticks updatedAt = 0;
};

} // namespace mohs
