//! Rigs as different programs lay them out. Each joint is `name<parent@landmark`, where a left-out
//! parent is the joint before, `*` is the side, and a final `~` means that it carries no skin.

pub struct Convention {
    pub joints: &'static str,
    pub sides: [&'static str; 2],
}

const fn of(joints: &'static str, sides: [&'static str; 2]) -> Convention {
    Convention { joints, sides }
}

pub const PLAIN: Convention = of(
    "Hips@hips Spine@waist Chest@chest Neck@neck Head@head
     *Shoulder<Chest@collar *Arm@arm *ForeArm@elbow *Hand@wrist
     *HandThumb1@thumb1 *HandThumb2@thumb2 *HandThumb3@thumb3
     *HandIndex1<*Hand@index1 *HandIndex2@index2 *HandIndex3@index3
     *HandMiddle1<*Hand@middle1 *HandMiddle2@middle2 *HandMiddle3@middle3
     *HandPinky1<*Hand@little1 *HandPinky2@little2 *HandPinky3@little3
     *UpLeg<Hips@thigh *Leg@knee *Foot@ankle *ToeBase@toes",
    ["Left", "Right"],
);

pub const TWISTS_BESIDE: Convention = of(
    "root@floor~ pelvis@hips spine_01@waist spine_02@ribs spine_03@chest neck_01@neck head@head
     clavicle_*<spine_03@collar upperarm_*@arm lowerarm_*@elbow hand_*@wrist
     middle_metacarpal_*@wrist middle_01_*@middle1 middle_02_*@middle2 middle_03_*@middle3
     upperarm_twist_*<upperarm_*@midarm lowerarm_twist_*<lowerarm_*@midforearm
     thigh_*<pelvis@thigh calf_*@knee foot_*@ankle ball_*@toes ik_foot_*<root@ankle~",
    ["l", "r"],
);

pub const TWISTS_IN_LINE: Convention = of(
    "Root_M@hips Spine1_M@waist Chest_M@chest Neck_M@neck Head_M@head
     Scapula_*<Chest_M@collar Shoulder_*@arm ShoulderPart1_*@midarm Elbow_*@elbow
     ElbowPart1_*@midforearm Wrist_*@wrist
     Hip_*<Root_M@thigh HipPart1_*@midthigh Knee_*@knee Ankle_*@ankle Toes_*@toes",
    ["L", "R"],
);

pub const GERMAN_WITH_HAIR_AND_TAIL: Convention = of(
    "Wurzel@floor~ Mitte@hips~ Bauch@waist Brust@chest Hals@neck Kopf@head
     Zopf1*@hair1 Zopf2*@hair2 Zopf3*@hair3
     Schluesselbein*<Brust@collar Oberarm*@arm Dreh1*@midarm Unterarm*@elbow Dreh2*@midforearm Pranke*@wrist
     F11*@thumb1 F12*@thumb2 F13*@thumb3 F21*<Pranke*@index1 F22*@index2 F23*@index3
     F31*<Pranke*@middle1 F32*@middle2 F33*@middle3
     Becken<Mitte@hips Schweif1@tail1 Schweif2@tail2 Schweif3@tail3
     Oberschenkel*<Becken@thigh Dreh3*@midthigh Wade*@knee Fuss*@ankle Zehe*@toes",
    ["Links", "Rechts"],
);

pub const BIPED: Convention = of(
    "Bip01@hips~ Bip01_Pelvis@hips Bip01_Spine@waist Bip01_Spine1@chest Bip01_Neck@neck Bip01_Head@head
     Bip01_*_Clavicle<Bip01_Neck@collar Bip01_*_UpperArm@arm Bip01_*_Forearm@elbow Bip01_*_Hand@wrist
     Bip01_*_Finger0@thumb1 Bip01_*_Finger01@thumb2
     Bip01_*_Finger1<Bip01_*_Hand@index1 Bip01_*_Finger11@index2
     Bip01_*_Finger2<Bip01_*_Hand@middle1 Bip01_*_Finger21@middle2
     Bip01_*_Thigh<Bip01_Spine@thigh Bip01_*_Calf@knee Bip01_*_Foot@ankle Bip01_*_Toe0@toes",
    ["L", "R"],
);

pub const FEET_ON_THE_ROOT: Convention = of(
    "Root@floor~ Foot.*@ankle Hips<Root@hips Abdomen@waist Torso@chest Neck@neck Head@head
     Shoulder.*<Torso@collar UpperArm.*@arm LowerArm.*@elbow Hand.*@wrist
     UpperLeg.*<Hips@thigh LowerLeg.*@knee",
    ["L", "R"],
);

pub const RIGIFY_DEFORM_BONES: Convention = of(
    "DEF-spine@hips DEF-spine.001@waist DEF-spine.002@chest DEF-spine.003@neck DEF-spine.004@head
     DEF-thigh.*<Armature@thigh DEF-thigh.*.001@midthigh DEF-shin.*@knee DEF-foot.*@ankle DEF-toe.*@toes
     DEF-shoulder.*<Armature@collar DEF-breast.*<Armature@breast
     DEF-upper_arm.*<Armature@arm DEF-upper_arm.*.001@midarm DEF-forearm.*@elbow DEF-hand.*@wrist",
    ["L", "R"],
);

pub const RIGIFY_WHOLE: Convention = of(
    "root@floor~ DEF-spine@hips DEF-spine.001@waist DEF-spine.002@chest DEF-spine.003@neck DEF-spine.004@head
     torso<Armature@waist~ hips@ribs~ ORG-spine<torso@hips~ ORG-thigh.*@thigh~ ORG-shin.*@knee~ ORG-foot.*@ankle~
     DEF-thigh.*<ORG-spine@thigh DEF-shin.*@knee DEF-foot.*@ankle DEF-toe.*@toes
     ORG-spine.002<torso@chest~ head@head~ DEF-breast.*<ORG-spine.002@breast
     ORG-shoulder.*<ORG-spine.002@collar~ DEF-shoulder.*@collar
     DEF-upper_arm.*<ORG-shoulder.*@arm DEF-forearm.*@elbow DEF-hand.*@wrist
     ORG-upper_arm.*<ORG-shoulder.*@arm~ ORG-forearm.*@elbow~ ORG-hand.*@wrist~
     ORG-f_middle.01.*@middle1~ ORG-f_middle.02.*@middle2~
     DEF-f_middle.01.*<ORG-hand.*@middle1 DEF-f_middle.02.*@middle2",
    ["L", "R"],
);

pub const FLAT: Convention = of(
    "hips@hips spine<Armature@waist chest<Armature@chest neck<Armature@neck head<Armature@head
     shoulder.*<Armature@collar upper_arm.*<Armature@arm forearm.*<Armature@elbow hand.*<Armature@wrist
     thigh.*<Armature@thigh shin.*<Armature@knee foot.*<Armature@ankle
     toe.*<Armature@toes middle3.*<Armature@middle3 middle1.*<Armature@middle1 middle2.*<Armature@middle2",
    ["L", "R"],
);

pub const STILL_WRIST: Convention = of(
    "root@floor~ hips@hips spine@waist chest@chest head@head
     upperarm.*<chest@arm lowerarm.*@elbow wrist.*@cuff hand.*@wrist
     upperleg.*<hips@thigh lowerleg.*@knee foot.*@ankle toes.*@toes",
    ["l", "r"],
);

pub const ALL: [&Convention; 10] = [
    &PLAIN,
    &TWISTS_BESIDE,
    &TWISTS_IN_LINE,
    &GERMAN_WITH_HAIR_AND_TAIL,
    &BIPED,
    &FEET_ON_THE_ROOT,
    &RIGIFY_DEFORM_BONES,
    &RIGIFY_WHOLE,
    &FLAT,
    &STILL_WRIST,
];
