// Made-up people, businesses and addresses: common given names and surnames, and syllables.
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

#include <string.h>

static const char GIVEN[] =
    "Aaron Abigail Adam Alan Albert Alice Amanda Amy Andrea Andrew Angela Anna Anthony Arthur "
    "Ashley Barbara Ben Beth Betty Bill Bob Brenda Brian Bruce Carl Carlos Carmen Carol Catherine "
    "Charles Cheryl Chris Claire Craig Cynthia Dale Daniel David Deborah Denise Dennis Diane Diego "
    "Donald Donna Dorothy Doug Edward Elena Elizabeth Emily Emma Eric Eugene Evelyn Fatima Felix "
    "Frances Frank Fred Gary George Gloria Grace Greg Hannah Harold Heather Helen Henry Howard Ian "
    "Irene Isaac Ivan Jack Jacob Jacqueline James Janet Jason Jean Jeff Jennifer Jessica Jim Joan "
    "Joe Jorge Joseph Joyce Juan Judy Julie Karen Kathy Keith Kelly Kenneth Kevin Kim Kyle Larry "
    "Laura Linda Lisa Louis Lucy Luis Luc Margaret Maria Marie Mark Martha Mary Matthew Max Megan "
    "Mei Melissa Michael Michelle Mike Nancy Nathan Nicole Noah Olivia Omar Oscar Pamela Patricia "
    "Patrick Paul Peggy Peter Philip Pierre Quentin Quinn Rachel Ralph Raymond Rebecca Richard "
    "Robert Roger Rosa Roy Ruth Ryan Sam Sandra Sarah Scott Sharon Shirley Sophie Stephen Steve "
    "Susan Teresa Thomas Tim Todd Tom Tyler Ursula Valerie Victor Virginia Walter Wayne Wei Wendy "
    "William Xavier Yolanda Yvonne Zachary Zoe";
static const char SURNAMES[] =
    "Adams Allen Alvarez Anderson Bailey Baker Barnes Bell Bennett Bouchard Brooks Brown Butler "
    "Campbell Carter Castillo Chavez Chen Clark Cohen Coleman Collins Cook Cooper Cox Cruz Davis "
    "Diaz Dixon Dubois Edwards Evans Ferguson Fisher Fitzgerald Flores Foster Fox Gagnon Garcia "
    "Gibson Gomez Gonzalez Graham Gray Green Griffin Hall Hamilton Harris Hayes Henderson "
    "Hernandez "
    "Hill Hoffman Howard Hughes Ingram Irwin Jackson Jenkins Jensen Johnson Jones Kaplan Kelly "
    "Kennedy Kim King Klein Kowalski Lee Leblanc Lewis Long Lopez MacDonald Marshall Martin "
    "Martinez McCarthy McKay Meyer Miller Mitchell Moore Morales Morgan Morris Murphy Myers Nelson "
    "Nguyen O'Brien O'Connor Olson Ortiz Owens Parker Perez Perry Peterson Phillips Powell Price "
    "Quigley Ramirez Reed Reyes Reynolds Richardson Rivera Roberts Robinson Rodriguez Rogers Ross "
    "Rossi Russell Sanchez Sanders Schmidt Schwartz Scott Shaw Simmons Smith Snyder Stewart "
    "Sullivan Taylor Thompson Torres Tran Tremblay Tucker Turner Underwood Vargas Vasquez Wagner "
    "Walker Wallace Walsh Wang Ward Watson Weber White Williams Wilson Wong Wood Wright Xu Yang "
    "Young Zhang Zimmerman";
static const char INDIAN_GIVEN[] =
    "Aarti Abdul Abhishek Aditya Ajay Akash Amit Amrita Anand Anil Anita Anjali Ankit Aparna Arjun "
    "Arun Asha Ashok Balaji Bharat Bhavana Chetan Deepa Deepak Dinesh Divya Farhan Ganesh Gaurav "
    "Geeta Girish Gopal Gurpreet Harish Hema Imran Indira Jagdish Jaya Jyoti Kamal Karthik Kavita "
    "Kiran Krishna Lakshmi Lalita Madhu Mahesh Manish Manoj Meena Mohammed Mohan Mukesh Murali "
    "Nandini Naresh Naveen Neha Nikhil Nisha Nitin Om Padma Pankaj Pooja Prakash Prasad Praveen "
    "Priya Radha Raghav Rahul Raj Rajesh Rakesh Ram Ramesh Rekha Ritu Sachin Sandeep Sanjay "
    "Santosh "
    "Sarita Satish Seema Shalini Shankar Shiva Shweta Sita Sneha Srinivas Subhash Sudha Sunil "
    "Sunita Suresh Swati Tarun Uday Uma Usha Varun Venkat Vidya Vijay Vikram Vinod Vishal Vivek "
    "Yash Yogesh Zoya";
static const char INDIAN_SURNAMES[] =
    "Agarwal Ahmed Ali Babu Banerjee Bansal Basu Bhat Bhattacharya Bose Chatterjee Chauhan Chopra "
    "Das Desai Deshmukh Devi Dubey Dutta Fernandes Gandhi Ghosh Gill Goel Gowda Gupta Hegde Iyer "
    "Jadhav Jain Jha Joshi Kapoor Kaur Khan Khanna Krishnan Kulkarni Kumar Kumari Lal Malhotra "
    "Mehta Menon Mukherjee Murthy Naidu Naik Nair Pandey Patel Patil Pillai Prasad Qureshi Raju "
    "Raman Rao Rathore Reddy Roy Saha Saxena Sen Shah Sharma Shetty Shinde Shukla Singh Sinha "
    "Srivastava Subramanian Swamy Thakur Tiwari Tripathi Varma Verma Yadav";
static const char PLACES[] =
    "Acorn Alpine Anchor Apex Aspen Atlantic Bay Beacon Birch Blue Bridge Canyon Capital Cedar "
    "Central Citizens City Coastal Community County Creek Crown Delta Eagle East Elm Empire "
    "Evergreen Family First Forest Frontier Garden Gateway Golden Granite Grove Harbor Heritage "
    "Highland Hill Horizon Island Juniper Keystone Lake Liberty Main Meadow Metro Mill Mountain "
    "National North Oak Ocean Orchard Pacific Park Pine Pioneer Prairie Premier Quality Quarry "
    "Ridge River Royal Silver South Spring Star State Summit Sunrise Union United Valley Village "
    "Vista West Willow Zenith";
static const char TRADES[] =
    "Academy Agency Apartments Associates Auto Bakery Books Builders Cable Cafe Catering Center "
    "Church Cleaners Clinic Club College Construction Consulting Credit Daycare Dental Design "
    "Electric Energy Engineering Enterprises Equipment Farms Finance Fitness Florist Foods "
    "Foundation Fuel Furniture Gas Group Hardware Health Heating Holdings Hospital Industries "
    "Insurance Landscaping Leasing Logistics Lumber Management Market Medical Mortgage Motors "
    "Painting Pharmacy Plumbing Power Printing Properties Realty Rentals Repair Roofing School "
    "Services Solutions Storage Studio Supply Systems Telecom Textiles Tire Traders Transport "
    "Travel Trust Utilities Veterinary Water Wireless Works";

static const char SYLLABLES[] =
    "[B;Br;C;Ch;Cl;D;Dr;F;G;Gr;H;J;K;L;M;N;P;Qu;R;S;Sh;St;T;Tr;V;W;Y;Z;Kn;Sch;Fl]"
    "[a;e;i;o;u;a;e;o;ea;ou;ai][l;n;r;m;s;t;ck;nd;rt;ll;v;z;x;g;b;p;w;ff]"
    "[;er;son;ton;ley;man;ford;berg;ski;ini;ez;wood;field;by;ett;ow;ard;ing;a;o]";
static const char INDIAN_SYLLABLES[] =
    "[A;Bha;Cha;Da;De;Ga;Go;Ha;Ja;Ka;Ko;Ku;La;Ma;Mu;Na;Ni;Pa;Pra;Ra;Sa;Shi;Su;Sri;Tha;Va;Ve;Vi;Ya]"
    "[ra;na;la;ma;va;ndra;sha;tha;ji;ga;di;nka;ppa;ru;ya;bha;ki][;n;m;r;l;sh;th;kar;pati;nath;ni;"
    "wal;pudi;raj]";

static void add_name(synth_phrase *phrase, bool india, bool given, cr_random *random) {
    if (cr_chance(random, given ? 0.15F : 0.35F)) {
        phrase_expand(phrase, india ? INDIAN_SYLLABLES : SYLLABLES, random);
    } else if (given) {
        phrase_pick_word(phrase, india ? INDIAN_GIVEN : GIVEN, random);
    } else {
        phrase_pick_word(phrase, india ? INDIAN_SURNAMES : SURNAMES, random);
    }
}

static void add_place(synth_phrase *phrase, cr_page_kind locale, cr_random *random) {
    if (cr_chance(random, locale == CR_PAGE_INDIA ? 0.2F : 0.55F)) {
        phrase_pick_word(phrase, PLACES, random);
    } else {
        add_name(phrase, locale == CR_PAGE_INDIA, cr_chance(random, 0.2F), random);
    }
}

synth_phrase synth_say_person(cr_page_kind locale, cr_random *random) {
    bool india = cr_chance(random, locale == CR_PAGE_INDIA ? 0.95F : 0.05F);
    synth_phrase name = {};
    if (cr_chance(random, 0.08F)) {
        phrase_expand(&name, india ? "[Mr.;Mrs.;Dr.;Shri;Smt.;Sri] " : "[Mr.;Mrs.;Ms.;Dr.;Dr] ",
                      random);
    }
    if (cr_chance(random, india ? 0.3F : 0.07F)) {
        phrase_expand(&name, "%A[. ;. ;.; ;.%A. ;. %A. ]", random);
    }
    add_name(&name, india, true, random);
    if (cr_chance(random, 0.3F)) {
        bool second_name = india || cr_chance(random, 0.25F);
        phrase_expand(&name, !second_name ? " %A[.;.;]" : india ? " " : "[ ; & ; and ]", random);
        if (second_name) {
            add_name(&name, india, true, random);
        }
    }
    if (cr_chance(random, india ? 0.85F : 0.97F)) {
        phrase_add(&name, " ");
        add_name(&name, india, false, random);
    }
    phrase_expand(&name, !india && cr_chance(random, 0.04F) ? "[ Jr.;, MD;, DDS; III;, CPA]" : "",
                  random);
    return name;
}

synth_phrase synth_say_business(cr_page_kind locale, cr_random *random) {
    bool india = locale == CR_PAGE_INDIA;
    synth_phrase name = phrase_from(
        cr_chance(random, 0.15F) ? (india ? "[M/s ;M/s. ;Sri ]" : "[The ;St. ;New ]") : "", random);
    if (cr_chance(random, 0.13F)) {
        phrase_expand(&name, "%A[%A;%A%A;%A%A;&%A; & %A;-1]", random);
    } else {
        add_place(&name, locale, random);
        if (cr_chance(random, 0.35F)) {
            phrase_expand(&name, "[ ; ; ; ; & ;-;'s ]", random);
            add_place(&name, locale, random);
        }
    }
    if (cr_chance(random, 0.9F)) {
        phrase_add(&name, " ");
        phrase_pick_word(&name, TRADES, random);
    }
    if (cr_chance(random, 0.35F)) {
        phrase_expand(&name,
                      india ? " [Pvt. Ltd.;Pvt Ltd;Ltd;& Sons;& Co.;(P) Ltd]"
                            : "[ Inc;, Inc.; Inc.; LLC;, LLC; Co.; Corp; Ltd.; Company]",
                      random);
    }
    return name;
}

synth_phrase synth_say_payee(cr_page_kind locale, cr_random *random) {
    bool india = locale == CR_PAGE_INDIA;
    int kind = SYNTH_WEIGHTED(random, india ? 68 : 42, india ? 29 : 50, 3, india ? 0 : 5);
    if (kind == 2) {
        return phrase_from(india ? "[Self;Self;Yourself;Cash]" : "[Cash;Cash;cash;Petty Cash]",
                           random);
    }
    if (kind == 3) {
        synth_phrase name =
            phrase_from("[City;Town;County;Treasurer;University;Friends;Dept.] of ", random);
        add_place(&name, locale, random);
        return name;
    }
    synth_phrase name =
        kind == 0 ? synth_say_person(locale, random) : synth_say_business(locale, random);
    if (cr_chance(random, 0.07F)) { // a branch, a unit or a generation
        phrase_expand(&name, " [%n;%n;%n%1;#%n%1;%3;No. %n;II;Jr.]", random);
    }
    return name;
}

synth_phrase synth_say_bank(cr_page_kind locale, cr_random *random) {
    bool bank_first = cr_chance(random, 0.2F);
    synth_phrase name = phrase_from(bank_first ? "Bank of " : "", random);
    phrase_expand(&name, locale == CR_PAGE_INDIA ? INDIAN_SYLLABLES : SYLLABLES, random);
    if (!bank_first) {
        phrase_expand(&name,
                      locale == CR_PAGE_INDIA
                          ? " [Bank;Bank Ltd.;Co-op Bank;Gramin Bank]"
                          : " [Bank;Bank, N.A.;Savings;Credit Union;Trust;National Bank]",
                      random);
    }
    return name;
}

synth_phrase synth_say_street(cr_page_kind locale, cr_random *random) {
    synth_phrase street = phrase_from(
        locale == CR_PAGE_INDIA ? "[%n%1, ;%n-%n%1, ;Plot %n%1, ]" : "%n[%1;%2;%3] ", random);
    add_place(&street, locale, random);
    phrase_expand(&street,
                  locale == CR_PAGE_INDIA ? " [Road;Nagar;Marg;Colony;Branch]"
                                          : " [St.;Street;Ave.;Road;Drive;Lane;Blvd.][;;;, Apt %n]",
                  random);
    return street;
}

synth_phrase synth_say_town(cr_page_kind locale, cr_random *random) {
    static const char *const ENDINGS[] = {"[;ville; City], %A%A %5[;;-%4]",
                                          ", [ON;BC;AB;QC;MB;NS] %A%1%A %1%A%1",
                                          "[pur;abad;;giri] - %n%2[; ]0%2"};
    synth_phrase town = {};
    add_place(&town, locale, random);
    phrase_expand(&town, ENDINGS[locale], random);
    return town;
}

synth_phrase synth_say_memo(cr_page_kind locale, cr_random *random) {
    if (cr_chance(random, 0.1F)) {
        return synth_say_person(locale, random);
    }
    return phrase_from(
        "[[Rent;rent;Dues;Tuition;Groceries;Utilities;Donation;Repairs;Deposit;Loan;Lessons;Taxes]["
        ";; %n/%2; 20%2; #%n%1]"
        ";[Acct;Acct.;Inv;Invoice;Policy;Order;Unit][ ; #; # ][%4;%6;%3-%4;%9];[%7;%4-%4;#%5]"
        ";[Happy Birthday!;Thank you;Final payment;Two tickets;One month;Lawn care;For services]"
        ";[;Bal. ;%n x ]%n[%1;%2].[00;%2];[Jan;March;May;June;Sept;Nov] [rent;bill;fees;20%2]]",
        random);
}
