// Written by fit_coefficients.py. Coefficients run from the lowest power up.
#pragma once

namespace lockstep::devicelib {

/// A polynomial in x - centre.
struct Piece {
  double centre;
  double coefficients[18];
};

// e^r = 1 + r P(r)
// Error 2^-27.8.
constexpr float kExpFloat[] = {0x1p+0f,        0x1.fffff4p-2f, 0x1.55548cp-3f,
                               0x1.555e72p-5f, 0x1.123d1ap-7f, 0x1.666672p-10f};
// Error 2^-57.8.
constexpr double kExpDouble[] = {0x1p+0,
                                 0x1.000000000000bp-1,
                                 0x1.5555555555514p-3,
                                 0x1.555555555026dp-5,
                                 0x1.11111111217a1p-7,
                                 0x1.6c16c1853dabbp-10,
                                 0x1.a01a014b3d131p-13,
                                 0x1.a019978a51c63p-16,
                                 0x1.71dedd7038a32p-19,
                                 0x1.28af828b8890bp-22,
                                 0x1.adef6df146fc1p-26};

// 2^r = 1 + r P(r)
// Error 2^-27.9.
constexpr float kExp2Float[] = {0x1.62e43p-1f,  0x1.ebfbd6p-3f,  0x1.c6af74p-5f,
                                0x1.3b31fep-7f, 0x1.5f0ccep-10f, 0x1.3ec118p-13f};
// Error 2^-34.3.
constexpr double kExp2Double[] = {0x1.62e42ff0e467fp-1, 0x1.ebfbe078572efp-3,  0x1.c6b08abbc991ep-5,
                                  0x1.3b29f2cc7091cp-7, 0x1.5d8a890adb775p-10, 0x1.445d37a88ca6cp-13,
                                  0x1.fde488c10c124p-17};

// 10^r = 1 + r P(r)
// Error 2^-28.1.
constexpr float kExp10[] = {0x1.26bb1cp+1f, 0x1.535246p+1f, 0x1.046f98p+1f,
                            0x1.2bddbap+0f, 0x1.156d54p-1f, 0x1.a2eec2p-3f};

// tanh r = r + r^3 P(r^2)
// Error 2^-27.7.
constexpr float kTanh[] = {-0x1.555532p-2f, 0x1.110704p-3f, -0x1.b838ap-5f, 0x1.5211c2p-6f, -0x1.758f96p-8f};

// sinh r = r + r^3 P(r^2)
// Error 2^-31.4.
constexpr float kSinhFloat[] = {0x1.555556p-3f, 0x1.1110eap-7f, 0x1.a01c2p-13f, 0x1.7677a8p-19f};
// Error 2^-61.5.
constexpr double kSinhDouble[] = {0x1.5555555555556p-3,  0x1.111111111103fp-7,  0x1.a01a01a031b1fp-13,
                                  0x1.71de3a40377dbp-19, 0x1.ae646b66198b6p-26, 0x1.6118d5faf728p-33,
                                  0x1.b53188594c213p-41};

// log(1 + f) / log e = f / log e + f^2 P(f)
// Error 2^-27.7.
constexpr float kLog[] = {-0x1.fffff8p-2f, 0x1.555548p-2f,  -0x1.00042cp-2f, 0x1.99a81cp-3f, -0x1.542a54p-3f,
                          0x1.222412p-3f,  -0x1.0ecf14p-3f, 0x1.0a02bap-3f,  -0x1.3e5d1cp-4f};

// log(1 + f) / log 2 = f / log 2 + f^2 P(f)
// Error 2^-27.6.
constexpr float kLog2[] = {-0x1.71547p-1f, 0x1.ec708ep-2f,  -0x1.715acp-2f, 0x1.2780a2p-2f, -0x1.eab62ep-3f,
                           0x1.a2a55ap-3f, -0x1.870f66p-3f, 0x1.7f88e4p-3f, -0x1.c91e94p-4f};

// log(1 + f) / log 10 = f / log 10 + f^2 P(f)
// Error 2^-27.7.
constexpr float kLog10[] = {-0x1.bcb7aap-3f, 0x1.287a6cp-3f,  -0x1.bcbf2p-4f, 0x1.63d244p-4f, -0x1.2772dap-4f,
                            0x1.f81412p-5f,  -0x1.d6b60ap-5f, 0x1.cde45p-5f,  -0x1.13acd6p-5f};

// log2(1 + f) = f P(f)
// Error 2^-33.2.
constexpr double kLog2Wide[] = {0x1.71547652efe41p+0,  -0x1.7154767ba793ep-1, 0x1.ec709bfe8326p-2,
                                -0x1.715435f37bdp-2,   0x1.2777339678ed2p-2,  -0x1.ec8d721ed46bcp-3,
                                0x1.a6159cf446984p-3,  -0x1.6eb02638cf11dp-3, 0x1.45a4d2a4301a8p-3,
                                -0x1.4181f7a955105p-3, 0x1.3d1bfc8ab4c14p-3,  -0x1.618eb44416036p-4};

// 2 atanh s = 2 s + s^3 P(s^2)
// Error 2^-59.5.
constexpr double kAtanh[] = {0x1.5555555555592p-1, 0x1.999999997ff2cp-2, 0x1.24924941dfe66p-2, 0x1.c71c52159bcbcp-3,
                             0x1.74663ca700cc3p-3, 0x1.39a1eff2d6bep-3,  0x1.2f03724e5193fp-3};

// 2 atanh s = 2 s + 2/3 s^3 + s^5 P(s^2)
// Error 2^-66.3.
constexpr double kAtanhTail[] = {0x1.9999999999b3p-2,  0x1.2492492457d7cp-2, 0x1.c71c722d625fbp-3, 0x1.745ce9e5093cap-3,
                                 0x1.3b1eebb2cce6dp-3, 0x1.0f7ff26949cbfp-3, 0x1.0e42549705847p-3};

// sin r = r + r^3 P(r^2)
// Error 2^-27.8.
constexpr float kSinFloat[] = {-0x1.555544p-3f, 0x1.1106cep-7f, -0x1.992036p-13f};
// Error 2^-57.8.
constexpr double kSinDouble[] = {-0x1.5555555555547p-3, 0x1.111111110f596p-7,   -0x1.a01a019bb47a7p-13,
                                 0x1.71de35266f41fp-19, -0x1.ae5e262c48029p-26, 0x1.5d805047959c6p-33};

// tan r = r + r^3 P(r^2)
// Error 2^-25.6.
constexpr float kTan[] = {0x1.5554dp-2f,  0x1.1130cap-3f, 0x1.b524acp-5f,
                          0x1.932ae2p-6f, 0x1.7342e2p-9f, 0x1.392b8cp-7f};

// atan r = r + r^3 P(r^2)
// Error 2^-25.8.
constexpr float kAtan[] = {-0x1.5554dcp-2f, 0x1.9978ecp-3f, -0x1.230a96p-3f, 0x1.b4dedep-4f,
                           -0x1.355192p-4f, 0x1.61f14ep-5f, -0x1.0c1c46p-6f, 0x1.7eb204p-9f};

// cos r = 1 + r^2 P(r^2)
// Error 2^-33.1.
constexpr float kCosFloat[] = {-0x1p-1f, 0x1.55554ap-5f, -0x1.6c0c1ep-10f, 0x1.99e2e6p-16f};
// Error 2^-63.9.
constexpr double kCosDouble[] = {-0x1p-1,
                                 0x1.555555555554ap-5,
                                 -0x1.6c16c16c14e0ap-10,
                                 0x1.a01a019c5d1aap-16,
                                 -0x1.27e4f7cd65cfcp-22,
                                 0x1.1ee9c2efe68e4p-29,
                                 -0x1.8f996a4c6a8ap-37};

// sin pi t = float(pi) t + t P(t^2)
// Error 2^-33.2.
constexpr float kSinPiFloat[] = {-0x1.778948p-24f, -0x1.4abbcep+2f, 0x1.466b84p+1f, -0x1.32b58ap-1f, 0x1.46b612p-4f};

// sin pi t = double(pi) t + t P(t^2)
// Error 2^-63.2.
constexpr double kSinPiDouble[] = {0x1.1a5f143e9399p-53,  -0x1.4abbce625be53p+2, 0x1.466bc6775ab5ep+1,
                                   -0x1.32d2cce63651ep-1, 0x1.507834953caeep-4,  -0x1.e30760b7c60a8p-8,
                                   0x1.e8fdac13942a8p-12, -0x1.70703b76e704dp-16};

// cos pi t = 1 + t^2 P(t^2)
// Error 2^-31.0.
constexpr float kCosPiFloat[] = {-0x1.3bd3ccp+2f, 0x1.03c1b6p+2f, -0x1.55b682p+0f, 0x1.d61d18p-3f};
// Error 2^-61.2.
constexpr double kCosPiDouble[] = {-0x1.3bd3cc9be45dep+2, 0x1.03c1f081b5a64p+2,  -0x1.55d3c7e3c2b34p+0,
                                   0x1.e1f5067ac7bd8p-3,  -0x1.a6d1e683b81e2p-6, 0x1.f9c81aee706edp-10,
                                   -0x1.b140301f34b5fp-14};

// erf x = x + x P(x^2)
// Error 2^-24.4.
constexpr float kErfNear[] = {0x1.06eba2p-3f,  -0x1.81267ep-2f, 0x1.ce0ab8p-4f,
                              -0x1.b5b51ap-6f, 0x1.429b58p-8f,  -0x1.2854bep-11f};

// erfc x = 2^P(x - 1)
// Error 2^-27.2.
constexpr float kErfFar[] = {-0x1.558eaep+1f, -0x1.e75318p+1f, -0x1.376416p+0f, -0x1.ea429ap-5f,
                             0x1.d2519p-7f,   -0x1.5603e4p-9f, 0x1.1275a6p-12f};

// (1 + 2 x) erfcx x = 1 + w P(2 w - 1), w = x / (x + 3)
// Error 2^-26.2.
constexpr float kErfcxFloat[] = {0x1.03148cp-1f,   -0x1.8df4cap-1f,  0x1.5d4096p-1f,  -0x1.b0feap-2f,
                                 0x1.7971c8p-3f,   -0x1.866c5p-5f,   0x1.03a014p-13f, 0x1.3e614ep-8f,
                                 -0x1.202ee2p-10f, -0x1.60f004p-12f, 0x1.36da54p-13f};
// Error 2^-56.2.
constexpr double kErfcxDouble[] = {
    0x1.03148b5f9261dp-1,   -0x1.8df4cdbd61a96p-1,  0x1.5d40a2324c5ddp-1,  -0x1.b0fdddbee453dp-2,
    0x1.79703b437ecd5p-3,   -0x1.86984b2e33779p-5,  0x1.238722a985956p-13, 0x1.426c152d691b2p-8,
    -0x1.2b789a7f47c13p-10, -0x1.b58ad9c2cddfbp-12, 0x1.b2034cf387a9bp-13, 0x1.6ac47b27abb69p-15,
    -0x1.17bbbe5fd65dcp-15, -0x1.cbfd9d4cf490dp-18, 0x1.69e5a96427d7dp-18, 0x1.a0b029d1ce3f2p-20,
    -0x1.c360be5046aaap-21, -0x1.a5ac44e4ca347p-22, 0x1.e045db1de332dp-24, 0x1.8b555f77dc154p-24,
    -0x1.578587aa7387p-27,  -0x1.1f0f3f403732cp-26, 0x1.5d289daebbf8cp-32, 0x1.cae8450f07b72p-30};

// erfinv x = x P(w - 3), w = -log(1 - x^2)
// Error 2^-28.5.
constexpr double kErfinvNear[] = {0x1.9fa072fbdbd98p+0,   0x1.eedbea7d0ad8ep-3,  -0x1.780e6883db3b8p-8,
                                  -0x1.b66311481b939p-11, 0x1.992739b354d3fp-13, -0x1.ab48e13afd154p-17,
                                  -0x1.da410b5a78e3p-20,  0x1.e9011349c5e53p-22, -0x1.4f6a5432c832ep-26,
                                  -0x1.b13455076dc28p-28, 0x1.758fc7317583bp-31, 0x1.36957e25592a3p-35};

// erfinv x = x sqrt(w) P(w^(-1/4))
// Error 2^-28.1.
constexpr double kErfinvFar[] = {0x1.105451e6d9fa1p+2,   -0x1.42d52adc8874p+7,   0x1.d1579f3c46f7ep+11,
                                 -0x1.9e4e2d13044b2p+15, 0x1.fe544799e54fcp+18,  -0x1.cd76abc023fffp+21,
                                 0x1.3d322c57a8dafp+24,  -0x1.5295269c272cfp+26, 0x1.1c1b1c17a2275p+28,
                                 -0x1.78f5bf53a5a11p+29, 0x1.8b753694ba8b6p+30,  -0x1.462bc93f98663p+31,
                                 0x1.a1de188ed4405p+31,  -0x1.97133a42ed279p+31, 0x1.233b4bfc69776p+31,
                                 -0x1.206663506fa5bp+30, 0x1.60ffeb65469fcp+28,  -0x1.92275c5b37e98p+25};

// 1 / gamma(1 + t) = 1 + t P(t)
// Error 2^-61.9.
constexpr double kInverseGamma[] = {0x1.2788cfc6fb619p-1,  -0x1.4fcf4026afa2ep-1,  -0x1.5815e8fa270a4p-5,
                                    0x1.5512320b43fffp-3,  -0x1.59af103c330a1p-5,  -0x1.3b4af2848bb1fp-7,
                                    0x1.d919c5274b59p-8,   -0x1.317112ca6f4ap-10,  -0x1.c364fd7236414p-13,
                                    0x1.0c8a77c47e9c1p-13, -0x1.51cec18fd217ap-16, -0x1.4faa9dca9edecp-20,
                                    0x1.3032bba95748bp-20, -0x1.b9d6293edfadfp-23, 0x1.86ae7a97f1ce6p-28,
                                    0x1.6386dc7d3cee9p-28, -0x1.b2778f51739d3p-31};

// J0(x) = x^0 P(x^2)
// Error 2^-64.7.
constexpr double kJ0Near[] = {0x1p+0,
                              -0x1p-2,
                              0x1.fffffffffffa5p-7,
                              -0x1.c71c71c700235p-12,
                              0x1.c71c71608bb77p-18,
                              -0x1.2344ba70f34f1p-24,
                              0x1.01d3edab406e7p-31};

// Y0(x) - 2/pi (J0(x) log x - 0/x) = x^0 P(x^2)
// Error 2^-53.3.
constexpr double kY0Near[] = {-0x1.2e4d699cbd01fp-4, 0x1.6bbcb4103429ep-3,   -0x1.075b1bbf428d1p-6,
                              0x1.1a6206b9d0743p-11, -0x1.3e997c5eae6d9p-17, 0x1.bce8c7739e298p-24,
                              -0x1.a835fcd81c018p-31};

// I0(x) = x^0 P(x^2)
// Error 2^-64.8.
constexpr double kI0Near[] = {0x1p+0,
                              0x1p-2,
                              0x1.000000000002cp-6,
                              0x1.c71c71c700be7p-12,
                              0x1.c71c722c62508p-18,
                              0x1.2344bb74fcd34p-24,
                              0x1.03fc7bbf84eb6p-31};

// Re sqrt(x/2) (J0(x) + i Y0(x)) / e^(i (x - 1 pi/4)) = P(1/x^2)
// Error 2^-53.0.
constexpr double kHankel0Real[] = {0x1.20dd750429b6dp-1,   -0x1.44f923a495744p-5,  0x1.032cb14d5c5fcp-4,
                                   -0x1.4abfa31ccb26ep-2,  0x1.b671e56f2c694p+1,   -0x1.ec402c17e0591p+5,
                                   0x1.8e4478ba5b4aap+10,  -0x1.7844e983b39f8p+15, 0x1.428de70121ea2p+20,
                                   -0x1.8450c907f5a94p+24, 0x1.c829147aeb19ep+27};

// Im sqrt(x/2) (J0(x) + i Y0(x)) / e^(i (x - 1 pi/4)) = P(1/x^2) / x
// Error 2^-47.2.
constexpr double kHankel0Imaginary[] = {-0x1.20dd750429b4cp-4,  0x1.5283851fd5b77p-5,  -0x1.066a0aee49d69p-3,
                                        0x1.f31181fd9c8edp-1,   -0x1.b7c00c5360a0dp+3, 0x1.3296ddbd9d91ep+8,
                                        -0x1.227d506117d47p+13, 0x1.2f540cacb3df7p+18, -0x1.12fee1e11f89fp+23,
                                        0x1.552d2f90f8c15p+27,  -0x1.977b54d37256fp+30};

// sqrt(x) I0(x) / e^x = P(8/x - 1/2)
// Error 2^-53.8.
constexpr double kI0Far[] = {
    0x1.9bd428ad249a5p-2,   0x1.b87969bb93b9bp-8,  0x1.1daa72b5cb50ep-11,  0x1.75e5ee711e3b8p-14,
    0x1.8e513be63ff4ap-16,  0x1.3f49a95f9e8edp-17, 0x1.7d0dbde66799fp-18,  0x1.51cdda68405e1p-18,
    0x1.725f1b9ca5ed2p-18,  0x1.03a3df4adfd62p-18, -0x1.d336b065bd38bp-18, -0x1.ccfce372ec4b8p-16,
    -0x1.67c4f722be5dap-16, 0x1.0432cb7dfac18p-14, 0x1.e4c560a89ac34p-14,  -0x1.e6ae3de1d6c0ap-14,
    -0x1.72578f1f89b7dp-12, 0x1.acc1491043c57p-13, 0x1.a65db275a0864p-11,  -0x1.49b9068e5080cp-12,
    -0x1.59c13872862b7p-10, 0x1.6903ea1b944f6p-12, 0x1.6496330626412p-10,  -0x1.87883eadbb048p-13,
    -0x1.573e016fe06a1p-11};

// J0(x), Y0(x) and I0(x) / e^x
constexpr Piece kJ0Pieces[] = {
    {0x1.4p-1,
     {0x1.cf352138d4ab2p-1, -0x1.30a093b16f993p-2, -0x1.b702efbc29facp-3, 0x1.2eeee0b688d72p-5, 0x1.af033aea29f59p-7,
      -0x1.92c8e40c8dbafp-10, -0x1.7b95bf4f29d96p-12, 0x1.0c082dceba2c6p-15, 0x1.795affd428847p-18,
      0x1.6293eb7435868p-21, 0x1.859b095f46fep-23, -0x1.0ce212aec2d05p-13, -0x1.31f630bf4d055p-16, 0x1.2193ace643f16p-7,
      0x1.7cc2dd4b19ccep-11, -0x1.4af28368aa0e8p-2, -0x1.7ff6243199d79p-7, 0x1.377b3d1999a4p+2}},
    {0x1.cp-1,
     {0x1.a297458a01c65p-1, -0x1.96789d2ae443dp-2, -0x1.74a4b2e2feacdp-3, 0x1.91ee4f9187fb1p-5, 0x1.659405d6c746dp-7,
      -0x1.0a73088659da3p-9, -0x1.3737d543a3562p-12, 0x1.620734f355705p-15, 0x1.33191a3fff962p-18,
      0x1.ead103ddc46cap-22, 0x1.48cc7821a7062p-22, -0x1.f32e278940c22p-14, -0x1.c50cb05589bf4p-16,
      0x1.0cca002462a4cp-7, 0x1.19e725a69a6bdp-10, -0x1.332d9119412dep-2, -0x1.1c4608fc23881p-6, 0x1.2119ea73f41d8p+2}},
    {0x1.4p+0,
     {0x1.4ab433d10e1cp-1, -0x1.057069774d333p-1, -0x1.e635e42cdaff8p-4, 0x1.fe4b37b000141p-5, 0x1.add14282a7239p-8,
      -0x1.500d4927fa046p-9, -0x1.65862e7137f5ap-13, 0x1.bcc859ac711bep-15, 0x1.570358ce38b32p-19,
      -0x1.67d718164a47ap-21, -0x1.b09561661a33p-26, 0x1.625735df0001ep-22, 0x1.c7fc5089a2e82p-28,
      -0x1.774167d85e137p-18, -0x1.1483770aeb8fdp-24, 0x1.acd9864cb89d1p-15, 0x1.16d819769e5c2p-22,
      -0x1.939d2dab10eb6p-13}},
    {0x1.cp+0,
     {0x1.79e3a9e138af1p-2, -0x1.290a3baedcc45p-1, -0x1.335208cb079a6p-6, 0x1.195d34452a0a6p-4, -0x1.062593bff7fdbp-12,
      -0x1.6cf541e25fd1cp-9, 0x1.b11d8bb88e9a7p-16, 0x1.de97a0e500b48p-15, -0x1.34a1d5348fd19p-21,
      -0x1.81028efb124ddp-21, 0x1.d810968a980eep-28, 0x1.8753c281f95b4p-22, -0x1.f45329dc303ap-34,
      -0x1.9ea8edefc0d6fp-18, 0x1.6ce57e0e152c7p-31, 0x1.d9dce4f9bffcfp-15, -0x1.8c759f3794774p-29,
      -0x1.bdf609ec4a6dep-13}},
    {0x1.33d152e971b4p+1,
     {-0x1.19b7921f03c8ep-54, -0x1.09cdb3655128p-1, 0x1.ba1deea029495p-4, 0x1.cfae864368b13p-5, -0x1.1bb1cbe1a3cbp-7,
      -0x1.1f99259048476p-9, 0x1.15382b9d0b796p-12, 0x1.6ed3b682c2793p-15, -0x1.232c5786b148dp-18,
      -0x1.1cc2f41e1e1ep-21, 0x1.7ededdbdbb7efp-25, 0x1.030251c983575p-28, 0x1.c287154d1bea7p-31, 0x1.d28df8cb77df8p-30,
      -0x1.535bf665788d5p-28, -0x1.6a59c2b20fff4p-31, 0x1.20e757ecd1d34p-27, -0x1.6bbad20366801p-28}},
    {0x1.cp+1,
     {-0x1.854034ce30d51p-2, -0x1.19596399cff47p-3, 0x1.ad718c2d4e8a4p-3, 0x1.15069b76d983dp-10, -0x1.d8d4c2443c4e2p-7,
      0x1.05f198698d4c6p-12, 0x1.af6ea771c0f48p-12, -0x1.1edc7623a4526p-17, -0x1.b32ade74dd968p-18,
      0x1.1d44f8f162465p-23, 0x1.17484cb1280e2p-24, -0x1.10dd93d6e65c8p-30, -0x1.ffdc0e6ee0772p-32,
      -0x1.334d029f40e92p-30, 0x1.41fc676a73952p-35, 0x1.61be0a56f61c1p-29, -0x1.3054f7ee295f8p-35,
      -0x1.4cf146c7ec56fp-29}},
    {0x1.6148f5b2c2e45p+2,
     {-0x1.fbb40985f6e34p-56, 0x1.5c6e60a097823p-2, -0x1.f8f72e7a848dcp-6, -0x1.b2150cb41e8ffp-5, 0x1.2f7ffe90254b6p-8,
      0x1.27e31fe9adc6cp-9, -0x1.6f641f4117fe1p-13, -0x1.863f48212a3a9p-15, 0x1.ad77d6061a556p-19,
      0x1.32e6db4cfb367p-21, -0x1.2da24b9fb0226p-25, -0x1.41cd5e6fdb6dbp-28, 0x1.1ca0b4ceeee97p-32,
      0x1.cca9a45dbb3eap-36, -0x1.71f4bc76db038p-39, -0x1.a8df3d24b2b7ep-41, -0x1.6fee9de03f70fp-43,
      -0x1.4a780dcd07591p-46}},
    {0x1.cp+2,
     {0x1.3347faf45b2a3p-2, 0x1.32e4bdb5a968p-8, -0x1.33f759179e667p-3, 0x1.a32d40bb72733p-8, 0x1.8256c6008f18cp-7,
      -0x1.36fb1b8e8709ap-11, -0x1.71fd3588f7f45p-12, 0x1.2101a5ee8fcadp-16, 0x1.7be2e0eab744fp-18,
      -0x1.1500cb47617ap-22, -0x1.ea3d7df77e3efp-25, 0x1.4a9d18e5b309ap-29, 0x1.b4004572bdf1dp-32,
      -0x1.0fd802101547cp-36, -0x1.1b4503d622f2ep-39, 0x1.515bf28425ec1p-44, 0x1.d82d06d58ab3fp-48,
      -0x1.b1b543b714466p-51}},
};
constexpr Piece kY0Pieces[] = {
    {0x1.4p-1,
     {-0x1.1c3545a563b4ap-2, 0x1.3797262d3470dp+0, -0x1.ab7e1edefafa7p-1, 0x1.8605ea4a292c6p-1, -0x1.01bf3f4fa2dbep+0,
      0x1.5143eefaa6703p+0, -0x1.c37f0707de912p+0, 0x1.367de5dd186c3p+1, -0x1.b379b406e8f56p+1, 0x1.36064cf9482e6p+2,
      -0x1.bec598890d233p+2, 0x1.45086d2cf6e8fp+3, -0x1.dd28e1cee5d2bp+3, 0x1.62c2f36dabc9p+4, -0x1.03197a790113ep+5,
      0x1.58f827bed05bap+5, -0x1.55ad3aee0de0cp+6, 0x1.9fbede13c6e51p+7}},
    {0x1.c982eb8d417eap-1,
     {-0x1.af74bfa0f1304p-56, 0x1.c24371844b88ap-1, -0x1.f7e38a46d7103p-2, 0x1.c3b1338af4304p-3, -0x1.cf18e6a4b22b2p-3,
      0x1.c068086b3899ep-3, -0x1.a396a80b78c4bp-3, 0x1.9424ba98173e5p-3, -0x1.8d35aa02d630bp-3, 0x1.8c07c28fb7912p-3,
      -0x1.8f8797d9c1dc1p-3, 0x1.974514899d6p-3, -0x1.9d4ab1d079706p-3, 0x1.9fa9d3ce23de4p-3, -0x1.66850d34bf28ap-2,
      0x1.71404086cc1e3p-3, 0x1.73dc6932c74c8p+1, 0x1.21053558db297p+3}},
    {0x1.4p+0,
     {0x1.0869ff937fa12p-2, 0x1.2b31c35470a4bp-1, -0x1.73900273b3878p-2, 0x1.f970acb36cb95p-5, -0x1.76b2476786565p-5,
      0x1.4d6f071fe550dp-5, -0x1.be8e294108fb4p-6, 0x1.309b10cd3ab3cp-6, -0x1.ad8d8fa627cc8p-7, 0x1.32ebbc2f311eep-7,
      -0x1.bb3ffeb055fe9p-8, 0x1.431b0ad9b9b59p-8, -0x1.daa9ef5f53c3ap-9, 0x1.5c5ee1f996417p-9, -0x1.02230f00f33ap-9,
      0x1.b05ad989e6583p-10, -0x1.54bc548c0dd44p-10, 0x1.469a5e52d0787p-12}},
    {0x1.cp+0,
     {0x1.dcaa19824527bp-2, 0x1.04117e92d38d1p-2, -0x1.38a330eb15e0bp-2, 0x1.e5bd071a19772p-6, 0x1.50ee00f1262ap-11,
      0x1.c7477538bde2dp-8, -0x1.fe6c985970f1bp-9, 0x1.c65b01cb5c321p-10, -0x1.c70feed6fb2ebp-11, 0x1.d56f8edf85fadp-12,
      -0x1.e5b6286c27039p-13, 0x1.fc5d32ede48d3p-14, -0x1.0a4e6795e23bap-14, 0x1.b0f0790cf8bcbp-16,
      -0x1.21512bfb2ecdap-16, 0x1.50506eabcc08fp-14, -0x1.0177784535ce4p-17, -0x1.13f15ec5d5c96p-12}},
    {0x1.4p+1,
     {0x1.fe0628069e15dp-2, -0x1.2ad720f3af3a9p-3, -0x1.c24187d5e1708p-3, 0x1.977cb3a53312ap-5, 0x1.0ebd002e3b7c2p-7,
      -0x1.80d40330a3a13p-11, -0x1.6bd70c614b33cp-11, 0x1.729c07363dfd5p-13, -0x1.72eb2c65d305bp-15,
      0x1.1f44bffba4e33p-16, -0x1.b166f88d3afefp-18, 0x1.3bde7c9e32327p-19, -0x1.d10b6140f2d7fp-21,
      0x1.59baf09e48bb4p-22, -0x1.fd04374de0f37p-24, 0x1.6f997621ae738p-25, -0x1.5076cc96b5d1ep-26,
      0x1.30ef9a85f296fp-27}},
    {0x1.fa9534d98569cp+1,
     {-0x1.8fa8956b4b481p-55, -0x1.9c34256a12a0cp-2, 0x1.a09c9290367f3p-5, 0x1.df6d59bf51283p-5, -0x1.c116fdc58532cp-8,
      -0x1.1e32bc524ab15p-9, 0x1.998271003c7ccp-13, 0x1.ab2b471a8554cp-15, -0x1.488c77ca153b8p-18,
      -0x1.457644cfacc06p-22, -0x1.a4f089e77147dp-25, -0x1.356432d151fdfp-25, -0x1.68ae74e1670abp-24,
      -0x1.66406e02f66dbp-24, -0x1.09d189c2b4e79p-24, -0x1.01aada42e42b3p-25, -0x1.2c1a8540b1c31p-27,
      -0x1.3908c19772149p-30}},
    {0x1.fa9534d98569cp+1,
     {-0x1.8fa8956b4b481p-55, -0x1.9c34256a12a0cp-2, 0x1.a09c929036829p-5, 0x1.df6d59bf508a6p-5, -0x1.c116fdc56c5dfp-8,
      -0x1.1e32bc51dd06ap-9, 0x1.9982774e842eap-13, 0x1.ab2c111d05a05p-15, -0x1.4862353b5d032p-18,
      -0x1.3b4844c308e92p-22, -0x1.73dcb434eb5d8p-26, 0x1.412cf6b1fbaccp-26, -0x1.db027088506bcp-29,
      0x1.5c5caddb58053p-31, -0x1.0204eccb7f352p-33, 0x1.2786153b7f715p-36, -0x1.bbf5442390147p-40,
      0x1.46336c898aec3p-44}},
    {0x1.c581dc4e72103p+2,
     {0x1.e91b198d39ce2p-56, 0x1.334cca0697a5bp-2, -0x1.5aef611fc4d5cp-6, -0x1.8969c64cbf4eep-5, 0x1.b2f14a9552858p-9,
      0x1.1d35e85fe5c1p-9, -0x1.26dd71e38f38fp-13, -0x1.8177e508de6e1p-15, 0x1.6a922725cec91p-19, 0x1.34aa7d1de9676p-21,
      -0x1.0a280236c9d99p-25, -0x1.443064a865a32p-28, 0x1.fa4536fc140dfp-33, 0x1.f6ac5a5482be8p-36,
      -0x1.5e50a4f92f8bp-40, -0x1.142475a7447adp-42, -0x1.7278061ccc038p-46, 0x1.4c909de31feffp-46}},
};
constexpr Piece kScaledI0Pieces[] = {
    {0x1.4p-1,
     {0x1.2d7a3a409d209p-1, -0x1.a72ba911d43a8p-2, 0x1.1757d31f1c353p-2, -0x1.23510093972e3p-3, 0x1.eb1f3789f487fp-5,
      -0x1.59127a8a8e948p-6, 0x1.9e92add0b010ep-8, -0x1.b2677dc6338adp-10, 0x1.934bad64a9731p-12,
      -0x1.405893df6a8dcp-14, 0x1.e290fe1ed9a0cp-17, -0x1.daf8147f8a84fp-12, 0x1.e14e34c9dac3ep-15,
      0x1.fc92903c5e094p-6, -0x1.294f8be48b5aep-9, -0x1.229f0c34f2a0ap+0, 0x1.2bcf7a9e543dep-5, 0x1.118833d57eb58p+4}},
    {0x1.cp-1,
     {0x1.00486322bc34fp-1, -0x1.335be99d396dbp-2, 0x1.7c3244c34f722p-3, -0x1.7fbd89eb3be84p-4, 0x1.3d65c29cbf56ap-5,
      -0x1.b8a280322589ep-7, 0x1.067c1e2c30878p-8, -0x1.115f908b08a4bp-10, 0x1.f93e4b4d60316p-13, -0x1.87a681bcd9d2p-15,
      0x1.4a095624e34b8p-17, -0x1.a51a3fc12fc71p-12, -0x1.0ee249f89127ep-15, 0x1.c3a8702740083p-6,
      0x1.53cb2313bc93ep-10, -0x1.021676203da91p+0, -0x1.56a6fd2dc52a6p-6, 0x1.e5ceb3ffdc15p+3}},
    {0x1.4p+0,
     {0x1.a3ac1669524bp-2, -0x1.8c2c93de8879ep-3, 0x1.b5cfe09360dd4p-4, -0x1.a0dec7fda7cdfp-5, 0x1.4d5d7b7a9a7a8p-6,
      -0x1.c5027f215bf57p-8, 0x1.09f558ddbdb54p-9, -0x1.121b926c17892p-11, 0x1.f6aa65177f2dfp-14,
      -0x1.9ea87493b0eb5p-16, 0x1.36cd74bf9e365p-18, -0x1.dd9149b4c6246p-21, 0x1.0d5620c34582p-23,
      0x1.b21c2181025b9p-20, 0x1.719a7462bde8cp-28, -0x1.f5c146e874336p-17, -0x1.8bdd5e1f47b07p-27,
      0x1.d833158d12375p-15}},
    {0x1.cp+0,
     {0x1.56968b8a7d8e6p-2, -0x1.dcb02da7ddap-4, 0x1.bab611e0d1c3bp-5, -0x1.7ecc83911bec3p-6, 0x1.214851069cb11p-7,
      -0x1.7b58f2d57a1bdp-9, 0x1.b2e714643a356p-11, -0x1.b8b76bd81b1fcp-13, 0x1.8f172b99162e6p-15,
      -0x1.460922c998776p-17, 0x1.e5174f3e03aep-20, -0x1.adb3291694a8ap-22, 0x1.e2960d355d19bp-25,
      0x1.a75217f5676bep-20, -0x1.432c54acce874p-24, -0x1.e5fb39c901642p-17, 0x1.4a1a43b025087p-22,
      0x1.c965822c84219p-15}},
    {0x1.4p+1,
     {0x1.14870dec80993p-2, -0x1.03f0831887e02p-4, 0x1.6ad248b423e32p-6, -0x1.055d0b4b25297p-7, 0x1.6099e5559cf75p-9,
      -0x1.ae09856d8523cp-11, 0x1.d5c58958860c5p-13, -0x1.cc50da529e3c3p-15, 0x1.96cfc5cd79b4fp-17,
      -0x1.466f6c1ef83cp-19, 0x1.ded623d9bb725p-22, -0x1.42540248186b1p-24, 0x1.9337c211a17c1p-27,
      -0x1.49a84acec4813p-29, 0x1.ef5f33dd00738p-33, 0x1.ada8c395a2a79p-30, 0x1.3809cb3e1bc47p-37,
      -0x1.9c0c1ac262423p-30}},
    {0x1.cp+1,
     {0x1.c84ca505cd8b9p-3, -0x1.220457be360efp-5, 0x1.1ad2610f214eap-7, -0x1.32c75fa5adcf4p-9, 0x1.51cd7cf97f612p-11,
      -0x1.667c83ecc4143p-13, 0x1.64200d218e67ap-15, -0x1.46a63f3af7bf2p-17, 0x1.135eb5ef5d1c7p-19,
      -0x1.aad3e70733869p-22, 0x1.30f2820fb5ce5p-24, -0x1.95e7015dd5c4bp-27, 0x1.eec78a9b4bdc3p-30,
      0x1.8514f41db4c79p-34, 0x1.47ac0e43315d7p-35, -0x1.b58b70d1ce2c4p-31, -0x1.34a879497fae7p-39,
      0x1.997f545272bep-31}},
    {0x1.4p+2,
     {0x1.77e43edd1b4cap-3, -0x1.409c6dea4643p-6, 0x1.9fabce8688634p-9, -0x1.3031352739ef7p-11, 0x1.d957dc986c9c2p-14,
      -0x1.7ae5f1f371154p-16, 0x1.2f6310211367cp-18, -0x1.da6c83348201bp-21, 0x1.63c6350007b07p-23,
      -0x1.f9e99e0c0e792p-26, 0x1.52e52feaaca79p-28, -0x1.aa9ad7cc848d6p-31, 0x1.f86a52d2101dbp-34,
      -0x1.18a9692e2eb2p-36, 0x1.251a58f84ebbep-39, -0x1.15ee38e306dcdp-42, 0x1.1c3005d0aa479p-45,
      -0x1.aa87073237edfp-48}},
    {0x1.cp+2,
     {0x1.3adadacc3f204p-3, -0x1.77250ff0ab568p-7, 0x1.50da6f0ca007cp-10, -0x1.5240d5e85e61bp-13, 0x1.67b1a4e339759p-16,
      -0x1.8d791e770b781p-19, 0x1.c3e29678de2eep-22, -0x1.05e2aa2cc9bb3p-24, 0x1.321acee525e0bp-27,
      -0x1.645297f0e26e5p-30, 0x1.97f9961764979p-33, -0x1.c64ce3366dec6p-36, 0x1.e8f474b73057p-39,
      -0x1.060b61d872ab1p-41, 0x1.f0bd9ea5867cbp-45, 0x1.d9f7402d8ff5bp-49, 0x1.ceb3caf39b591p-51,
      -0x1.5855e8781770fp-49}},
};

// J1(x) = x^1 P(x^2)
// Error 2^-67.8.
constexpr double kJ1Near[] = {0x1p-1,
                              -0x1p-4,
                              0x1.555555555553fp-9,
                              -0x1.c71c71c70e775p-15,
                              0x1.6c16c139371fep-21,
                              -0x1.845bddc0ee472p-28,
                              0x1.26d119d955216p-35};

// Y1(x) - 2/pi (J1(x) log x - 1/x) = x^1 P(x^2)
// Error 2^-54.5.
constexpr double kY1Near[] = {-0x1.91866143cbc8ap-3, 0x1.bd3975c75b42bp-5,   -0x1.835b97893c74ap-9,
                              0x1.2c7dbfe27b982p-14, -0x1.0a77dedd562aep-20, 0x1.329f46f6409a2p-27,
                              -0x1.993f0ec3f322p-35};

// I1(x) = x^1 P(x^2)
// Error 2^-67.8.
constexpr double kI1Near[] = {0x1p-1,
                              0x1p-4,
                              0x1.555555555556cp-9,
                              0x1.c71c71c70e51p-15,
                              0x1.6c16c19f5f85ep-21,
                              0x1.845bdcb372893p-28,
                              0x1.28f9fcf30b18dp-35};

// Re sqrt(x/2) (J1(x) + i Y1(x)) / e^(i (x - 3 pi/4)) = P(1/x^2)
// Error 2^-52.3.
constexpr double kHankel1Real[] = {0x1.20dd750429b6ep-1,   0x1.0ecf9db3d174ap-4,  -0x1.4d3976358ba18p-4,
                                   0x1.86e273e1124bbp-2,   -0x1.f0e62b11efe27p+1, 0x1.0fff7556e279ap+6,
                                   -0x1.b0994be3dd178p+10, 0x1.935797cd3106fp+15, -0x1.561200cb18845p+20,
                                   0x1.982b08a4fefe9p+24,  -0x1.dbf216249949dp+27};

// Im sqrt(x/2) (J1(x) + i Y1(x)) / e^(i (x - 3 pi/4)) = P(1/x^2) / x
// Error 2^-48.7.
constexpr double kHankel1Imaginary[] = {0x1.b14c2f863e912p-3,   -0x1.d9eb53f9b8bedp-5,  0x1.40ba7f9768fdap-3,
                                        -0x1.1fecb39f11f78p+0,  0x1.eb8262aa2ca1bp+3,   -0x1.4ff1fc4b4a29p+8,
                                        0x1.3a60adbb1079ap+13,  -0x1.45f1270f1048ap+18, 0x1.265fabdbc54fap+23,
                                        -0x1.6c793e18b9225p+27, 0x1.b2ce652a9e7eap+30};

// sqrt(x) I1(x) / e^x = P(8/x - 1/2)
// Error 2^-56.1.
constexpr double kI1Far[] = {
    0x1.8ebe783a8403p-2,    -0x1.3f796198ee632p-6,  -0x1.cbc54df1eea09p-11, -0x1.f89c23059984p-14,
    -0x1.ec8e101c82fd6p-16, -0x1.7613811d7f765p-17, -0x1.ad8d99783eceep-18, -0x1.72796cffb0b81p-18,
    -0x1.91876287e29cdp-18, -0x1.21a517271396fp-18, 0x1.ce311011da043p-18,  0x1.e28113b990539p-16,
    0x1.9c5a8de38b46bp-16,  -0x1.0760f1097d166p-14, -0x1.10d5b5667af63p-13, 0x1.dc78b68fc3786p-14,
    0x1.b1ce8ba52e4ccp-12,  -0x1.984be2acf14eap-13, -0x1.09078d2ed69a3p-10, 0x1.359dde38cdaacp-12,
    0x1.d8b00f74c7826p-10,  -0x1.5272b518820f4p-12, -0x1.0bb6b0f9d9e54p-9,  0x1.70eb40b844c53p-13,
    0x1.1c102ed13feccp-10};

// J1(x), Y1(x) and I1(x) / e^x
constexpr Piece kJ1Pieces[] = {
    {0x1.4p-1,
     {0x1.30a093b16f993p-2, 0x1.b702efbc29facp-2, -0x1.c6665111cdfcdp-4, -0x1.af033aea2a09fp-5, 0x1.f77b1d538e387p-8,
      0x1.1cb04f782dbf5p-9, -0x1.d520f9f312838p-13, -0x1.795527388108cp-15, 0x1.e1fea43f570ap-19,
      -0x1.8847d7ebd624ep-19, -0x1.41f0f635c057bp-25, 0x1.b9fdcf455e268p-12, 0x1.345e8fd7b3238p-24,
      -0x1.dbff89acab97p-6, -0x1.7e5e567232558p-19, 0x1.0ffff878f81c6p+0, 0x1.819bccbccbe45p-15,
      -0x1.00002444c686cp+4}},
    {0x1.cp-1,
     {0x1.96789d2ae443dp-2, 0x1.74a4b2e2feacdp-2, -0x1.2d72bbad2652cp-3, -0x1.659405d6c7651p-5, 0x1.4d0fcac774432p-7,
      0x1.d2d3bfdc0cea1p-10, -0x1.35cef8cc4b5bdp-12, -0x1.33107544f6784p-15, 0x1.3e19fcd31528fp-18,
      -0x1.3b8f8a219cbdfp-18, -0x1.9664530b215d7p-22, 0x1.472619d56afdbp-11, 0x1.a998e3b4df371p-16,
      -0x1.6050ec361ca2p-5, -0x1.08cfa5082b0c1p-10, 0x1.92a59e5384109p+0, 0x1.0b090ef9edcadp-6, -0x1.7af63d33dc81fp+4}},
    {0x1.4p+0,
     {0x1.057069774d333p-1, 0x1.e635e42cdaff8p-3, -0x1.7eb869c3ffd2cp-3, -0x1.add14282a71fep-6, 0x1.a4109b6c79b8dp-7,
      0x1.0c24a2d50f38bp-10, -0x1.852eedc023c65p-12, -0x1.570369cbe2046p-16, 0x1.8e580fdef658ep-18,
      0x1.100d97d532ba5p-22, -0x1.08a308af6b5fcp-24, -0x1.4554ed09fcd7fp-23, 0x1.cb5820f98e47ap-26,
      0x1.59abe201af5a8p-19, -0x1.194b6d441ca89p-22, -0x1.8b0d94568ecbfp-16, 0x1.1ba74474ec1aep-20,
      0x1.73d0c3c3e6a51p-14}},
    {0x1.cp+0,
     {0x1.290a3baedcc45p-1, 0x1.335208cb079a6p-5, -0x1.a60bce67beccfp-3, 0x1.062593bff7fa7p-10, 0x1.c8329254e52e2p-7,
      -0x1.44d628ca46ac8p-13, -0x1.a2c441e84c9e4p-12, 0x1.34a1d32b265efp-18, 0x1.a9facee9b61e3p-18,
      -0x1.26f01412298f6p-24, -0x1.1ab6b9eba4ed3p-24, 0x1.a0340fa288548p-31, 0x1.19a671ac336cbp-25,
      -0x1.18ffc955cb80bp-29, -0x1.59b4beeb13cccp-22, 0x1.3e1205695c645p-26, 0x1.5c9bde1ac6fe6p-20,
      -0x1.295103f4f357bp-24}},
    {0x1.4p+1,
     {0x1.fd063c84795ffp-2, -0x1.fa4f38f6aeb01p-3, -0x1.46518dd78ab28p-3, 0x1.3cb0a63cd0dccp-5, 0x1.4d6f582e18a86p-7,
      -0x1.cbdc9f931284p-10, -0x1.277d8e2de6999p-12, 0x1.4067abc381e43p-15, 0x1.25722c6a6666bp-18,
      -0x1.073d7277a8f24p-21, -0x1.75073d369bdcdp-25, 0x1.113e33739684ap-28, 0x1.5b344fd446386p-32,
      0x1.a421ef04643b2p-31, -0x1.6dd1c1e5c3f6ep-35, -0x1.efe7737914dap-30, 0x1.63726f5d860a1p-35,
      0x1.d2c9ea9331469p-30}},
    {0x1.ea75575af6f09p+1,
     {-0x1.1b9c1c3fb286fp-54, -0x1.9c6cf582cbf7fp-2, 0x1.ae8a39f51ad02p-5, 0x1.b589d1da13d81p-5, -0x1.537544c32918fp-8,
      -0x1.24b3409ad1ac4p-9, 0x1.6e4c2cb7100d3p-13, 0x1.83a074fb155fbp-15, -0x1.979354e85a79p-19,
      -0x1.3341225fd3f14p-21, 0x1.0b42452306736p-25, -0x1.f33ececa6a89dp-28, -0x1.3d4e8536381d1p-25,
      -0x1.172ca7f47316fp-24, -0x1.36896e7184173p-24, -0x1.ae9973c030721p-25, -0x1.557cf2008730bp-26,
      -0x1.dac3f5f354629p-29}},
    {0x1.ea75575af6f09p+1,
     {-0x1.1b9c1c3fb286fp-54, -0x1.9c6cf582cbf7fp-2, 0x1.ae8a39f51ad6p-5, 0x1.b589d1da13527p-5, -0x1.537544c32555fp-8,
      -0x1.24b34099c2e26p-9, 0x1.6e4c2d66bb676p-13, 0x1.83a06d8d20abfp-15, -0x1.9799c4f56d7fep-19,
      -0x1.3382a57ab764dp-21, 0x1.170a6df11da8p-25, 0x1.4556916db7cep-28, -0x1.0335257aaf12cp-32,
      -0x1.eea2aee3bbaf5p-36, 0x1.6242279310c7bp-40, 0x1.22ca6cba4acf7p-43, -0x1.026202103417ep-47,
      -0x1.88562746c6e1ep-54}},
    {0x1.c0ff5f3b4725p+2,
     {0x1.049770ce74c2ep-55, 0x1.33518b3874e8ap-2, -0x1.5e70dc60362c2p-6, -0x1.80c83bdeee52bp-5, 0x1.9a4b292e3dccap-9,
      0x1.13fbc7d690e0fp-9, -0x1.07358bbdad3dcp-13, -0x1.796a75142efbap-15, 0x1.4255affc71cedp-19,
      0x1.3026d7609fcbap-21, -0x1.d48dab7099b62p-26, -0x1.445ab8beb0edap-28, 0x1.c61436d02b433p-33,
      0x1.e31ea7d9b6a39p-36, -0x1.32cdadd09ef3cp-40, 0x1.a29f66fb37e26p-43, -0x1.47652bef2a997p-48,
      -0x1.46fc0b09bc224p-44}},
};
constexpr Piece kY1Pieces[] = {
    {0x1.4p-1,
     {-0x1.3797262d3470dp+0, 0x1.ab7e1edefafa8p+0, -0x1.24846fb79f3d8p+1, 0x1.01bf3f4fa25b8p+2, -0x1.a594eab843885p+2,
      0x1.529f454758684p+3, -0x1.0fae29b4f0fcp+4, 0x1.b379b271e0724p+4, -0x1.5cc6c7acef9adp+5, 0x1.173bebb049896p+6,
      -0x1.bf025d286a8cap+6, 0x1.65bf60bb8d9ccp+7, -0x1.1e6ef0c90cd98p+8, 0x1.ca663f5c4bc8cp+8, -0x1.6994386669ea8p+9,
      0x1.21340227d083ep+10, -0x1.16f851e338c88p+11, 0x1.bfb0d226ca036p+11}},
    {0x1.cp-1,
     {-0x1.cbbe7eecbe3afp-1, 0x1.027c1d3dc7244p+0, -0x1.6dc7bcaec2037p-1, 0x1.fb037825b3b42p-1, -0x1.376857d40a033p+0,
      0x1.65274e0a6aceap+0, -0x1.99ddf181eb6bcp+0, 0x1.d6158c5941759p+0, -0x1.0d36398790896p+1, 0x1.341ef2c826edfp+1,
      -0x1.6081f08ca1ac8p+1, 0x1.9385cef523517p+1, -0x1.cd12e59078d15p+1, 0x1.f70ae87f65a0ep+1, -0x1.2c1747ce8dc34p+2,
      0x1.881adc099fb7fp+3, -0x1.b170466350797p+2, -0x1.8025125342525p+6}},
    {0x1.4p+0,
     {-0x1.2b31c35470a4bp-1, 0x1.73900273b3879p-1, -0x1.7b14818690b2bp-3, 0x1.76b2476784f62p-3, -0x1.a0cac8e919cccp-3,
      0x1.4eea9ef28bb1p-3, -0x1.0a87ae065d3e3p-3, 0x1.ad8d8dcf71f24p-4, -0x1.59499071b245cp-4, 0x1.1508793f375cap-4,
      -0x1.bc2a67f5cfb74p-5, 0x1.63dceb0e78f37p-5, -0x1.1d2e239967fbep-5, 0x1.c9274d946be8p-6, -0x1.686d8e3b6a56fp-6,
      0x1.1c3d7bafa0292p-6, -0x1.1649065845774p-6, 0x1.de104c48df753p-7}},
    {0x1.cp+0,
     {-0x1.04117e92d38d1p-2, 0x1.38a330eb15e0bp-1, -0x1.6c4dc5539272ap-4, -0x1.50ee00f1273a1p-9, -0x1.1c8ca9455cfcap-5,
      0x1.7ed1724307291p-6, -0x1.8d8f9d63f96e4p-7, 0x1.c70fef56a78a1p-8, -0x1.0810fd9a48f07p-8, 0x1.2f917076e28e8p-9,
      -0x1.5c34d9cbfb37ap-10, 0x1.8fc1662021a8fp-11, -0x1.c928776f37bfcp-12, 0x1.de8804946072ap-13,
      -0x1.2a89e19de606p-13, 0x1.2245ab0d83877p-12, -0x1.aa76710cb481ep-15, -0x1.724deb0d13b83p-11}},
    {0x1.193bed4dff243p+1,
     {0x1.cf9f8d5e1a475p-56, 0x1.0aa48442f014bp-1, -0x1.e56f82217b8fp-4, -0x1.0d2af4e93290ap-5, -0x1.3a6dec3725908p-8,
      0x1.e671c7d2212a8p-8, -0x1.5429dc6114733p-9, 0x1.17ab4a66f16fp-10, -0x1.0b2d80c0bda89p-11, 0x1.eea7db388a0ffp-13,
      -0x1.c3ff84488d2c9p-14, 0x1.9d2da412b87c4p-15, -0x1.791cafbb378b3p-16, 0x1.53ef41f23900ap-17,
      -0x1.221817e9a82abp-18, 0x1.a7dd5d9fd9ecdp-20, -0x1.bc18ee263f521p-22, 0x1.d9231c695a4bap-25}},
    {0x1.cp+1,
     {0x1.a4086ec01970fp-2, 0x1.26323c912cfc8p-4, -0x1.96c23090fdd7dp-3, 0x1.763615f30a5d4p-8, 0x1.94d475751f9c8p-7,
      -0x1.0e7438a5eb2c5p-15, -0x1.ed70169bee1afp-12, 0x1.2049112d08d9cp-15, -0x1.4885770a4fb76p-20,
      0x1.0d4e1c1dbdb6ep-19, -0x1.6e5fcdaf47f3dp-21, 0x1.83831baba0581p-23, -0x1.b712158f95df6p-25,
      0x1.e25a657cbafc6p-27, -0x1.23edfcd85b681p-28, 0x1.9a5eb4554760ap-29, -0x1.9ecf51b47a5e8p-32,
      -0x1.ab6d1eec23d29p-30}},
    {0x1.5b7fe4e87b02ep+2,
     {0x1.46a40b234169cp-53, -0x1.5c7c556f0c19ap-2, 0x1.00b9f8571ca16p-5, 0x1.a15d92dfe3e0dp-5, -0x1.10a329e2c24d4p-8,
      -0x1.1be6db99216bfp-9, 0x1.337c7e13c0f4fp-13, 0x1.85b940e68442p-15, -0x1.806191d9a881cp-19,
      -0x1.255e68b872915p-21, 0x1.b62e535fa28ap-26, 0x1.80b0d444a4733p-28, -0x1.a8ca2d15b17c5p-32,
      0x1.d42fd3dd54a6ap-40, -0x1.1b81eb72befb3p-38, 0x1.25e4be58ab1b6p-39, 0x1.a5a044da5183p-42,
      0x1.99104190604bdp-43}},
    {0x1.cp+2,
     {-0x1.35ee66725bb42p-2, 0x1.1b40f150cee4fp-6, 0x1.2d13bb0487016p-3, -0x1.36515fcc5b874p-7, -0x1.6f389ef4df1aep-7,
      0x1.618ff9c0d7f7ep-11, 0x1.5dcafcf9ec85bp-12, -0x1.2d7d80c998823p-16, -0x1.6a2c73a5162d3p-18,
      0x1.1b996689fdb33p-22, 0x1.d2a057e4ff6e2p-25, -0x1.46435b347ef42p-29, -0x1.a95a705569582p-32,
      0x1.1d83d9e250a16p-36, 0x1.028dc51598a1p-39, -0x1.243d735c3166ap-44, -0x1.c0ed6170bc318p-47,
      0x1.a88a511026122p-49}},
};
constexpr Piece kScaledI1Pieces[] = {
    {0x1.4p-1,
     {0x1.679196decc0d4p-3, 0x1.0f07fa58c85fdp-3, -0x1.3b435b7c8bd95p-3, 0x1.8f9c6decb913bp-4, -0x1.738efaee3c15cp-5,
      0x1.14c98a423a15ep-6, -0x1.59a061d02943fp-8, 0x1.742e5f1e0fc13p-10, -0x1.609b16d68ffd3p-12, 0x1.27d6ba8508c6dp-14,
      -0x1.ca9cc66a566a6p-17, 0x1.3b4e5664d8181p-14, 0x1.49973a3678293p-18, -0x1.48d2d65b75543p-8,
      -0x1.b9e0ab07c7d2p-13, 0x1.77c8d05f2033ep-3, 0x1.bd872979c0db3p-9, -0x1.61aa65d6a28d8p+1}},
    {0x1.cp-1,
     {0x1.9a69b9507df85p-3, 0x1.23596c9858119p-4, -0x1.86d4143b128fdp-4, 0x1.f61bf69c8a2e8p-5, -0x1.d2cabb78cc1b4p-6,
      0x1.5ad1da14d5f25p-7, -0x1.afd29a14f2c52p-9, 0x1.cfc2feea947d7p-11, -0x1.b6584a8f5b8abp-13, 0x1.6f846e6029b76p-15,
      -0x1.1c7cc4edce213p-17, 0x1.4c9554fea26b3p-15, 0x1.180382030f04dp-18, -0x1.58e96e28eb618p-9,
      -0x1.701c4efa83856p-13, 0x1.8a2fe8614330dp-4, 0x1.7336e8e46eb49p-9, -0x1.72ff33c20301dp+0}},
    {0x1.4p+0,
     {0x1.bb2b98f41c1c2p-3, 0x1.4d1a65a6c31afp-6, -0x1.76fc96d23568bp-5, 0x1.f3b85def1a7e5p-6, -0x1.d1cb46dfccaffp-7,
      0x1.58dd8b77355c7p-8, -0x1.ab75c7abad455p-10, 0x1.c91da96cab202p-12, -0x1.ae6ef1f94dae3p-14,
      0x1.6a4bb496a0bf6p-16, -0x1.13cc65442c237p-18, 0x1.7cd874df6e432p-21, -0x1.cafb0d3a18ce8p-24,
      0x1.944258b2662b7p-24, -0x1.3e8113861c68bp-24, -0x1.7b81172c18e7fp-21, 0x1.3714308694c08p-22,
      0x1.65bcbd093f03fp-19}},
    {0x1.cp+0,
     {0x1.bed500410c4ccp-3, -0x1.0fd0de385ee26p-7, -0x1.06f966f1afb47p-6, 0x1.87883cf83a831p-7, -0x1.71cdbd0b95959p-8,
      0x1.1101abc2178b6p-9, -0x1.5059daa02e7a1p-11, 0x1.6576e59b06aep-13, -0x1.4eb82445357cap-15, 0x1.185f8c07fffc6p-17,
      -0x1.a900e2642f7c2p-20, 0x1.19657b67f3d64p-22, -0x1.813816a024cc5p-25, 0x1.c9055a28517ep-23,
      0x1.77d1a34808677p-27, -0x1.fa64e04e149ddp-20, -0x1.99bf68bdf6dc3p-25, 0x1.dc93f40262fb8p-18}},
    {0x1.4p+1,
     {0x1.a715da4cbd425p-3, -0x1.3a1d7af9d7ba2p-6, -0x1.d39483c94189ep-10, 0x1.6cf36829de752p-9, -0x1.71e402e52bc2cp-10,
      0x1.129ec897ea38ap-11, -0x1.4fc7f64310b3dp-13, 0x1.614eb04c08ccdp-15, -0x1.47a9464c1a9afp-17,
      0x1.101d0a46f60bp-19, -0x1.9979d6d89054ep-22, 0x1.19c9d08de0616p-24, -0x1.6509d3b2dc66ep-27, 0x1.898ebce631eap-30,
      -0x1.ca6806ea0f389p-33, 0x1.0a6b3db3b36ffp-32, -0x1.01b7b49f78dcbp-38, -0x1.bd470b6cac77dp-33}},
    {0x1.cp+1,
     {0x1.7fcb8f164007dp-3, -0x1.29364e6d4acf5p-6, 0x1.a5e6ca96f9835p-10, 0x1.f061d53d1f31dp-13, -0x1.b9389fbf6b287p-13,
      0x1.5f671f8889c25p-14, -0x1.af05bce868002p-16, 0x1.c02e5d3841de6p-18, -0x1.99a5eed372ef7p-20,
      0x1.4f8738e00ee55p-22, -0x1.f2bdc1db38b55p-25, 0x1.5319c7ccf1ce8p-27, -0x1.aa67b62a8e8ep-30,
      0x1.2c24822358b55p-32, -0x1.0996a5260ebfdp-35, -0x1.c7029e01f72adp-34, -0x1.1adfe4fe74f5p-40,
      0x1.bca72a7ff61a2p-34}},
    {0x1.4p+2,
     {0x1.4fd0b11fd2844p-3, -0x1.b162f49148546p-7, 0x1.770dcd5239c54p-10, -0x1.0e151b6c0e998p-13,
      -0x1.1e475eeaa92e3p-24, 0x1.30ba98f8fc502p-18, -0x1.beef8b074233cp-20, 0x1.da3fcd682a641p-22,
      -0x1.aac1232a09a0ap-24, 0x1.55536723f34ccp-26, -0x1.ef65ed2237111p-29, 0x1.4a009c93da235p-31,
      -0x1.96b44715ceb7dp-34, 0x1.d1db2ae947a43p-37, -0x1.f38ad7edde43cp-40, 0x1.0604579fcc881p-42,
      -0x1.f5e851eced4c6p-46, 0x1.0a0897f788cb1p-50}},
    {0x1.cp+2,
     {0x1.236889cd346adp-3, -0x1.22ee742d83549p-7, 0x1.a4043daaf9148p-11, -0x1.3cd006ed8350dp-14, 0x1.bd17c7658d074p-18,
      -0x1.d4796ce320a7bp-22, -0x1.9a8525135706cp-28, 0x1.61c125eedbdc3p-27, -0x1.7b05c53f87ff5p-29,
      0x1.334ab21c3ca39p-31, -0x1.b22580577153dp-34, 0x1.1729ea34db71dp-36, -0x1.4b517c1ff1393p-39,
      0x1.5625cad6a8bafp-42, -0x1.7e79bb117ec7ap-45, 0x1.46cb7c05a1c39p-46, -0x1.6eea68f7e9da6p-51,
      -0x1.ac40e49c1b53dp-49}},
};

}  // namespace lockstep::devicelib
