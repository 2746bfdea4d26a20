#include "roblox/enums.h"
#include "roblox/types/datum.h"
#include "roblox/types/tweening.h"
#include "roblox/types/udim.h"

#include <gtest/gtest.h>

namespace mohs
{

namespace
{

double eased(double alpha, std::string_view style, std::string_view direction)
{
    return ease(alpha, enumItem("EasingStyle", style), enumItem("EasingDirection", direction));
}

TEST(Ease, EveryCurveRunsFromZeroToOne)
{
    for (const EnumItem& style : findEnum("EasingStyle")->items)
    {
        for (const EnumItem& direction : findEnum("EasingDirection")->items)
        {
            EXPECT_EQ(ease(-1, style, direction), 0);
            EXPECT_NEAR(ease(1e-6, style, direction), 0, 0.002) << style.name;
            EXPECT_NEAR(ease(1 - 1e-6, style, direction), 1, 0.002) << style.name;
            EXPECT_EQ(ease(1, style, direction), 1);
        }
        EXPECT_EQ(eased(0.25, style.name, "In") == 0.25, style.name == "Linear");
    }
}

TEST(Ease, DirectionsMirrorTheCurve)
{
    EXPECT_EQ(eased(0.25, "Quad", "In"), 0.0625);
    EXPECT_EQ(eased(0.25, "Quad", "Out"), 0.4375);
    EXPECT_EQ(eased(0.25, "Quad", "InOut"), 0.125);
}

TEST(Interpolate, TakesTwoValuesOfOneTypeThatCanBeTweened)
{
    EXPECT_EQ(interpolate(1.0, 3.0, 0.5), Value(2.0));
    EXPECT_EQ(interpolate(toDatum(UDim()), toDatum(UDim{1, 10}), 0.5), Value(toDatum(UDim{0.5, 5})));
    EXPECT_FALSE(interpolate(toDatum(UDim()), toDatum(UDim2()), 0.5));
    EXPECT_FALSE(interpolate(std::string("a"), std::string("b"), 0.5));
}

} // namespace

} // namespace mohs
