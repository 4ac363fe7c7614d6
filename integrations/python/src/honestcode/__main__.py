from honestcode._scripts import honestcode

if __name__ == "__main__":
    honestcode()
